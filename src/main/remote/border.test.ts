import { join } from 'node:path'
import { PassThrough } from 'node:stream'
import { expect, test, vi } from 'vitest'
import { createLibrary } from '../host/library/create'
import { Border } from './border'
import { Lines } from './lines'

const border = new Border('me@dev')
const crossed = (value) => JSON.parse(JSON.stringify(value))
const session = { machine: '.', agent: 'a', sessionId: 'x:y', cwd: '/p', updatedAt: 1 }
const patch = (more) => ({
  name: 'sessions.patch',
  payload: { upserts: [], removed: [], hints: {}, complete: true, ...more },
})

test('recorded sessions cross whole', async () => {
  const fixtures = join(import.meta.dirname, '../host/agents/fixtures')
  const library = createLibrary({
    HOME: fixtures,
    CLAUDE_CONFIG_DIR: `${fixtures}/claude/home`,
    CODEX_HOME: `${fixtures}/codex/home`,
  })
  const { upserts } = await library.list({})
  expect(upserts.length).toBeGreaterThan(1)
  for (const ref of upserts) {
    const page = crossed(await library.page(ref))
    expect(border.answer('session.page', page)).toMatchObject(page)
  }
  await library.close()
})

test('whatever a machine names is its own', () => {
  const upserts = ['.', 'other'].map((machine) => ({ ...session, machine }))
  expect(border.event(patch({ upserts, removed: ['a:x:y'] })).payload).toMatchObject({
    upserts: [{ machine: 'me@dev' }, { machine: 'me@dev' }],
    removed: ['a@me%40dev:x:y'],
  })
  expect(Object.keys(border.answer('expiry.list', { deadlines: { 'a:1': 1 }, policies: {} }).deadlines)).toEqual([
    'a@me%40dev:1',
  ])
  expect(border.outward({ machine: 'me@dev', like: { machine: '.' } })).toEqual({
    machine: '.',
    like: { machine: '..' },
  })
})

test.for([
  patch({ removed: ['a@other:x'] }),
  patch({ upserts: [{ ...session, title: { toString: 1 } }] }),
  patch({ hints: { a: { key: 'no.such' } } }),
  { name: 'app.command', payload: 'settings' },
  { name: 'constructor', payload: {} },
  { name: 'session.batch', payload: { view: 1, batch: 1, items: [{ type: 'user', id: 1 }] } },
  null,
])('refuses %j', (event) => expect(() => border.event(event)).toThrow('machines.malformed'))

test('refuses what is nested too deeply to pass on', () => {
  const input = (depth) => ({ a: JSON.parse('['.repeat(depth) + ']'.repeat(depth)) })
  const page = (depth) => ({
    items: [{ type: 'event', event: { type: 'tool_call', id: 'a', input: input(depth) } }],
    end: '',
  })
  expect(border.answer('session.page', page(100)).items).toHaveLength(1)
  expect(() => border.answer('session.page', page(10_000))).toThrow('machines.malformed')
})

test('a link ends on a line without end, on one that is no JSON, and in silence', async () => {
  function open() {
    const input = new PassThrough()
    const { port, ended } = new Lines(input, new PassThrough().resume()).messages()
    const received = []
    port.listen((message) => received.push(message))
    return { input, received, cause: ended.then((problem) => problem?.key) }
  }
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] })
  const [endless, garbled, silent] = [open(), open(), open()]
  const megabyte = Buffer.alloc(2 ** 20, 'x')
  for (let count = 0; count <= 128; count++) endless.input.write(megabyte)
  for (const byte of Buffer.from('\n"山羊"\n\nhello\n')) garbled.input.write(Buffer.of(byte))
  expect([await endless.cause, await garbled.cause, garbled.received]).toEqual([
    'machines.tooLong',
    'machines.malformed',
    ['山羊'],
  ])
  vi.advanceTimersByTime(30_000)
  expect(await silent.cause).toBe('machines.silent')
  vi.useRealTimers()
})
