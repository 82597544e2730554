import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { begin, isAtRest, step } from './machine'

const message = (id) => ({ id, blocks: [{ type: 'text', text: id }] })
const send = (id, steer) => ({ type: 'send', message: message(id), steer })
const ended = (reason, taken = true) => ({ type: 'ended', reason, taken })
const options = [{ id: 'yes', name: 'Yes', kind: 'allow_once' }]
const asked = (id) => ({ type: 'asked', request: { id, type: 'permission', call: { id }, options } })
const lost = { type: 'lost', problem: { key: 'chat.exited' } }

/** From an attached session: the state after these inputs, and the effects of the last. */
function run(...inputs) {
  let [machine, ...effects] = [begin({ machine: '.', agent: 'any', sessionId: '1' }, true)]
  for (const input of [{ type: 'attached' }, ...inputs]) [machine, ...effects] = step(machine, input)
  return { ...machine.state, effects }
}

test('the queue moves on after a completed turn, and after no other', () => {
  const advances = (...inputs) => run(send('a'), send('b'), ...inputs).effects.some(({ type }) => type === 'advance')
  expect(advances(ended('completed'))).toBe(true)
  expect([advances(ended('failed')), advances({ type: 'stop' }, ended('completed'))]).toEqual([false, false])
  expect(run(send('a'), send('b'), ended('completed'), { type: 'dequeue' })).toMatchObject({
    queue: [],
    effects: [{ type: 'prompt', message: message('b') }],
  })
})

test('steering falls back on the queue', () => {
  const able = { type: 'facts', facts: { abilities: { steer: true } } }
  expect(run(able, send('a'), send('b', true)).effects).toEqual([{ type: 'steer', message: message('b') }])
  expect(run(send('a'), send('b', true)).queue).toEqual([message('b')])
  expect(run(send('a'), ended('completed'), { type: 'missed', message: message('b') }).effects).toEqual([
    { type: 'advance' },
  ])
})

test('Stop cancels every open request, and those that come after it', () => {
  const stopped = [send('a'), asked('one'), asked('two'), { type: 'stop' }]
  expect(run(...stopped).effects).toEqual([
    { type: 'cancel' },
    { type: 'reply', id: 'one' },
    { type: 'reply', id: 'two' },
  ])
  expect(run(...stopped, asked('late'))).toMatchObject({ requests: [], effects: [{ type: 'reply', id: 'late' }] })
})

test('a request takes only one of its own options', () => {
  for (const answer of [
    { type: 'option', optionId: 'always' },
    { type: 'accept', values: {} },
  ]) {
    expect(run(send('a'), asked('one'), { type: 'answered', id: 'one', answer })).toMatchObject({
      requests: [{ id: 'one' }],
      effects: [],
    })
  }
})

test('a turn that the agent begins by itself holds up neither a prompt nor Stop', () => {
  expect(run({ type: 'woke' }).phase.kind).toBe('working')
  expect(run({ type: 'woke' }, send('a')).effects).toEqual([{ type: 'prompt', message: message('a') }])
  expect(run({ type: 'woke' }, { type: 'stop' }).phase.kind).toBe('idle')
  expect(run(send('a'), { type: 'rested' }).phase.kind).toBe('working')
})

test('a session is at rest only with no turn, request, message or command', () => {
  const background = { type: 'facts', facts: { background: ['serve'] } }
  const busy = [
    [send('a')],
    [asked('one')],
    [send('a'), send('b'), ended('cancelled')],
    [send('a'), ended('failed', false)],
    [background],
  ]
  expect([[], ...busy].map((inputs) => isAtRest(run(...inputs)))).toEqual([true, false, false, false, false, false])
})

test('whatever happens, no message is lost or sent twice, and nothing is allowed unasked', async () => {
  const kinds = fc.constantFrom(
    send,
    asked,
    ...['completed', 'cancelled', 'failed'].map((reason) => () => ended(reason)),
    () => ended('failed', false),
    () => lost,
    ...['dequeue', 'stop', 'overdue', 'woke', 'rested', 'connecting', 'attached'].map((type) => () => ({ type })),
  )
  const property = fc.property(fc.array(kinds, { maxLength: 60, size: 'max' }), (makers) => {
    let machine = begin({ machine: '.', agent: 'any', sessionId: '1' }, false)
    const [sent, taken] = [[], []]
    for (const input of makers.map((make, index) => make(String(index)))) {
      if (input.type === 'send') sent.push(input.message.id)
      if (input.type === 'ended' && input.taken && machine.turn) taken.push(machine.turn.id)
      const [next, ...effects] = step(machine, input)
      expect(effects.some(({ type }) => type === 'prompt') && machine.turn).toBeFalsy()
      expect(effects.filter(({ answer }) => answer)).toEqual([])
      machine = next
    }
    const held = [machine.turn, machine.state.unsent, ...machine.state.queue].flatMap((kept) => kept?.id ?? [])
    expect([...taken, ...held].map(Number).sort((a, b) => a - b)).toEqual(sent.map(Number))
  })
  await fc.assert(property, { seed: 1, numRuns: 300 })
})
