import { expect, test } from 'vitest'
import { begin, isSpare, step, viewOf } from '.'

const message = (id, text = id) => ({ id, at: 0, blocks: [{ type: 'text', text }] })
const send = (id, steer?) => ({ type: 'send', message: message(id), steer })
const event = (type, fields = {}) => ({ type, connection: 1, ...fields })
const ended = (reason) => event('ended', { reason })
const options = [{ id: 'yes', name: 'Yes', kind: 'allow_once' }]
const asked = (id) => event('asked', { request: { id, type: 'permission', call: { id }, options } })
const facts = (fields) => event('facts', { facts: fields })
const able = (fields) => facts({ abilities: { ...begin('Any', false).facts.abilities, reopen: true, ...fields } })
const choose = (value) => ({ type: 'wish', wish: { id: value, option: { id: 'mode', value } } })
const stop = { type: 'stop' }

/** From a connected session whose checks all pass: its view after these inputs, and the effects of the last. */
function run(...inputs) {
  let [machine, effects] = [begin('Any', false), []]
  for (const input of [{ type: 'wish', wish: { id: 'connect' } }, event('connected'), able(), ...inputs]) {
    ;({ machine, effects } = step(machine, input))
    if (effects.some(({ type }) => type === 'check')) ({ machine, effects } = step(machine, event('checked')))
  }
  const statuses = Object.fromEntries(machine.messages.map(({ id, status }) => [id, status]))
  const done = effects.filter(({ type }) => type !== 'settle').map(({ type, message, id }) => [type, message?.id ?? id])
  return { ...viewOf(machine), spare: isSpare(machine), statuses, effects: done.map((words) => words.join(' ').trim()) }
}

test('the queue moves on after a completed turn, and pauses after any other', () => {
  const queued = [send('a'), event('taken', { id: 'a' }), send('b')]
  expect(run(...queued, ended('completed')).effects).toEqual(['prompt b'])
  expect(run(...queued, ended('failed')).statuses).toEqual({ b: 'paused' })
  expect(run(...queued, stop, ended('completed')).statuses).toEqual({ b: 'paused' })
})

test('a paused message goes only when it is run, whatever turn ends later', () => {
  const paused = [send('a'), send('b'), send('c'), stop, ended('cancelled')]
  expect(run(...paused, send('d'), ended('completed')).statuses).toMatchObject({ b: 'paused', c: 'paused' })
  expect(run(...paused, { type: 'run', id: 'c' }, ended('completed')).statuses).toMatchObject({
    b: 'paused',
    c: 'sent',
  })
})

test('a message that is being edited keeps its place, and the queue waits for it', () => {
  const editing = [send('a'), send('b'), send('c'), { type: 'edit', id: 'b', editing: true }, ended('completed')]
  expect(run(...editing).effects).toEqual(['announce'])
  const { blocks } = message('b', 'mended')
  expect(run(...editing, { type: 'edit', id: 'b', editing: false, blocks })).toMatchObject({
    effects: ['prompt b'],
    messages: [{ id: 'a' }, { blocks }, { id: 'c' }],
  })
})

test('a message with an id that was seen is not sent again', () => {
  expect(run(send('a'), send('a')).statuses).toEqual({ a: 'sent' })
  expect(run(send('a'), event('taken', { id: 'a' }), ended('completed'), send('a')).effects).toEqual([])
})

test('a steer that misses its turn fares as the queue does', () => {
  const steered = [able({ steer: true }), send('a'), send('b', true)]
  const declined = event('declined', { id: 'b' })
  expect([run(...steered).effects, run(send('a'), send('b', true)).statuses.b]).toEqual([['steer b'], 'queued'])
  expect(run(...steered, ended('completed'), declined).effects).toEqual(['prompt b'])
  expect(run(...steered, stop, ended('cancelled'), declined).statuses.b).toBe('paused')
  expect(run(...steered, { type: 'release' }, declined).statuses.b).toBe('returned')
})

test('what an earlier connection says is ignored', () => {
  const again = [send('a'), { type: 'release' }, event('released'), send('b'), { type: 'connected', connection: 2 }]
  for (const late of [event('lost', { problem: { key: 'chat.exited' } }), event('woke'), asked('one')]) {
    expect(run(...again, late)).toEqual({ ...run(...again), effects: [] })
  }
})

test('Stop cancels every open request, and those that come after it', () => {
  const stopped = [send('a'), asked('one'), asked('two'), stop]
  expect(run(...stopped).effects).toEqual(['cancel', 'reply one', 'reply two'])
  expect(run(...stopped, asked('late'))).toMatchObject({ requests: [], effects: ['reply late'] })
})

test('a request takes only one of its own options', () => {
  for (const answer of [
    { type: 'option', optionId: 'always' },
    { type: 'accept', values: {} },
  ]) {
    expect(run(send('a'), asked('one'), { type: 'answer', id: 'one', answer })).toMatchObject({
      requests: [{ id: 'one' }],
      effects: [],
    })
  }
})

test('a message waits for the option before it, and is returned if that is refused', () => {
  expect(run(choose('strict'), send('a'), event('optionSet')).effects).toEqual(['prompt a'])
  expect(run(choose('strict'), send('a'), event('optionSet', { problem: { key: 'chat.refused' } })).statuses).toEqual({
    a: 'returned',
  })
})

test('a turn keeps the option that it began with, where its agent does, and takes no steer meanwhile', () => {
  const mode = facts({ options: [{ id: 'mode', value: 'loose' }] })
  const changed = [mode, able({ steer: true, optionsAtOnce: false }), send('a'), choose('strict'), event('optionSet')]
  expect(run(...changed, send('b', true))).toMatchObject({ inForce: { mode: 'loose' }, statuses: { b: 'queued' } })
  expect([run(...changed, ended('completed')).inForce, run(mode, send('a'), choose('strict')).inForce]).toEqual([
    {},
    {},
  ])
})

test('a turn that the agent begins by itself holds up neither a prompt nor Stop', () => {
  expect(run(event('woke')).phase.kind).toBe('working')
  expect(run(event('woke'), send('a')).effects).toEqual(['prompt a'])
  expect(run(event('woke'), stop).phase.kind).toBe('idle')
  expect(run(send('a'), event('rested')).phase.kind).toBe('working')
})

test('a session is spare only with no turn, request, message or command', () => {
  const busy = [[send('a')], [asked('one')], [send('a'), ended('completed')], [facts({ background: ['serve'] })]]
  expect([[], ...busy].map((inputs) => run(...inputs).spare)).toEqual([true, false, false, false, false])
})
