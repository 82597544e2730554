import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { draft as draftSchema } from '../../shared/settings'

const ref = { machine: '.', agent: 'any', sessionId: 'one' }
const key = 'any:one'
const image = { type: 'image', mimeType: 'image/png', data: 'AAAA' } as const
const said = (text: string) => [{ type: 'text' as const, text }]

let disk: Map<string, unknown>
let calls: [name: string, input: { key?: string }][]

beforeEach(() => {
  vi.useFakeTimers()
  disk = new Map()
  calls = []
  vi.stubGlobal('addEventListener', () => {})
  const call = async (name: string, input: never) => {
    calls.push([name, input])
    if (name === 'drafts.set') disk.set(input['key'], input['draft'] ? draftSchema.parse(input['draft']) : undefined)
    if (name === 'drafts.keys') return { value: [...disk.keys()].filter((stored) => disk.get(stored)) }
    return { value: name === 'drafts.isStray' ? input['sessionId'] !== ref.sessionId : disk.get(input) }
  }
  vi.stubGlobal('window', { rejoin: { call } })
})

afterEach(() => {
  vi.useRealTimers()
  vi.unstubAllGlobals()
})

/** A window that knows nothing but what is on disk. */
async function start() {
  await vi.runAllTimersAsync()
  vi.resetModules()
  const { applyChannelState } = await import('../app/channels')
  const channel = (fields: object | null) =>
    applyChannelState({ key, state: fields && ({ ...ref, queue: [], ...fields } as never) })
  return { ...(await import('./drafts')), channel }
}

test('text, attachments, the queue and a message on its way all outlive a crash', async () => {
  const first = await start()
  first.channel({ queue: [{ id: 'q', blocks: said('queued') }] })
  first.editDraft(key, { text: 'on its way' })
  first.sendDraft(key, () => new Promise(() => {}))
  first.editDraft(key, { text: 'typing', attachments: [image] })

  const second = await start()
  second.editDraft(key, { text: 'typed before it loaded' })
  await second.loadDraft(key)
  const all = { text: 'queued\n\non its way\n\ntyping\n\ntyped before it loaded', attachments: [image] }
  expect(second.draftOf(key)).toMatchObject(all)

  const third = await start()
  await third.loadDraft(key)
  expect(third.draftOf(key)).toMatchObject(all)
})

test('a queue that the channel still has is not doubled by a reload, and comes back when it is released', async () => {
  const queue = [{ id: 'q', blocks: said('queued') }]
  ;(await start()).channel({ queue })
  const reloaded = await start()
  reloaded.channel({ queue })
  await reloaded.loadDraft(key)
  expect(reloaded.draftOf(key).text).toBe('')
  reloaded.channel(null)
  expect(reloaded.draftOf(key).text).toBe('queued')
})

test('nothing stays on disk of what was sent', async () => {
  const app = await start()
  app.editDraft(key, { text: 'hello', attachments: [image] })
  await vi.runAllTimersAsync()
  app.sendDraft(key, async () => app.channel({ queue: [{ id: 'q', blocks: said('hello') }] }))
  await vi.runAllTimersAsync()
  app.channel({ queue: [] })
  await vi.runAllTimersAsync()
  expect([...disk.values()]).toEqual([undefined, undefined])
})

test('a refused message comes back with those behind it, ahead of what was typed since', async () => {
  const app = await start()
  const { Failure } = await import('../../shared/problem')
  const deliver = vi.fn(() => Promise.reject(new Failure({ key: 'composer.held' })))
  for (const text of ['first', 'second']) {
    app.editDraft(key, { text })
    app.sendDraft(key, deliver)
  }
  app.editDraft(key, { text: 'third' })
  await vi.runAllTimersAsync()
  expect(deliver).toHaveBeenCalledOnce()
  expect(app.draftOf(key)).toMatchObject({ text: 'first\n\nsecond\n\nthird', problem: { key: 'composer.held' } })
})

test('a prompt that the agent never took comes back once', async () => {
  const app = await start()
  for (const title of ['a', 'b']) app.channel({ title, unsent: { id: 'u', blocks: said('unsent') } })
  expect(app.draftOf(key).text).toBe('unsent')
  expect(calls.filter(([name]) => name === 'chat.withdraw')).toEqual([['chat.withdraw', { ...ref, id: 'u' }]])
})

test('a draft whose session is gone moves to another box, once', async () => {
  const first = await start()
  first.editDraft(key, { text: 'stays' })
  first.editDraft('new', { text: 'mine' })
  first.editDraft('any:gone:1', { text: 'stray' })
  first.editDraft('any:gone:2', { attachments: [image] })
  for (const found of [true, false]) {
    const app = await start()
    expect(await app.takeInStrays('new')).toBe(found)
    expect(app.draftOf('new')).toMatchObject({ text: 'mine\n\nstray', attachments: [image] })
  }
  expect(disk.get(key)).toMatchObject({ text: 'stays' })
})

test('an earlier prompt joins what is typed', async () => {
  const app = await start()
  app.editDraft(key, { text: 'mine' })
  app.putDraft(ref, [...said('earlier'), image])
  await vi.runAllTimersAsync()
  expect(app.draftOf(key)).toMatchObject({ text: 'mine\n\nearlier', attachments: [image] })
})

test('typing does not write the images again', async () => {
  const app = await start()
  app.editDraft(key, { attachments: [image] })
  for (const text of ['a', 'ab', 'abc']) {
    await vi.runAllTimersAsync()
    app.editDraft(key, { text })
  }
  await vi.runAllTimersAsync()
  expect(calls.filter((call) => JSON.stringify(call).includes(image.data))).toHaveLength(1)
})
