import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { draft as draftSchema } from '../../shared/settings'

const ref = { machine: '.', agent: 'any', sessionId: 'one' }
const key = 'any:one'
const image = { type: 'image', mimeType: 'image/png', data: 'AAAA' } as const
const held = (id: string, status = 'queued', ...more) => ({
  id,
  at: 1,
  status,
  blocks: [{ type: 'text', text: id }, ...more],
})

let disk: Map<string, unknown>
let calls: [name: string, input: { key?: string }][]
/** The ids of the messages that the host holds or the log has. */
let arrived: string[]
let answerSend: () => unknown

beforeEach(() => {
  vi.useFakeTimers()
  ;[disk, calls, arrived, answerSend] = [new Map(), [], [], () => new Promise(() => {})]
  vi.stubGlobal('addEventListener', () => {})
  const answers = {
    'drafts.set': (input) => void disk.set(input.key, input.draft ? draftSchema.parse(input.draft) : undefined),
    'drafts.get': (input) => disk.get(input),
    'drafts.keys': () => [...disk.keys()].filter((stored) => disk.get(stored)),
    'session.isGone': ({ sessionId }) => sessionId !== ref.sessionId,
    'chat.recover': ({ messages }) => messages.map(({ id }) => id).filter((id) => !arrived.includes(id)),
  }
  const call = async (name: string, input: never) => {
    calls.push([name, input])
    return name === 'chat.send'
      ? answerSend()
      : { value: answers[name]?.(input) ?? (name.startsWith('chat') || undefined) }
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
  const { useLiveStates } = await import('../app/live')
  const parts = { ...(await import('./drafts')), ...(await import('./outbox')), ...(await import('./queue-editing')) }
  return {
    ...parts,
    async host(...messages) {
      const state = { ...ref, messages }
      useLiveStates.setState({ [key]: state } as never)
      await vi.runAllTimersAsync()
      return state
    },
    send(text: string) {
      parts.editDraft(key, { text })
      parts.sendDraft(key, { address: (blocks) => ({ ref, blocks }) })
    },
    async box() {
      await parts.loadDraft(key)
      await vi.runAllTimersAsync()
      return parts.draftOf(key)
    },
  }
}

test('text, attachments, the queue and a message on its way all outlive a crash, unless the log has them', async () => {
  const first = await start()
  await first.host(held('logged', 'sent'), held('steered', 'sent'), held('queued', 'queued', image))
  first.send('on its way')
  first.editDraft(key, { text: 'typing' })
  arrived = ['logged']

  const second = await start()
  second.editDraft(key, { text: 'typed before it loaded' })
  const all = { text: 'steered\n\nqueued\n\non its way\n\ntyping\n\ntyped before it loaded', attachments: [image] }
  expect(await second.box()).toMatchObject(all)
  expect(await (await start()).box()).toMatchObject(all)
})

test('what the host still holds is not doubled by a reload, and comes back once when it is returned', async () => {
  await (await start()).host(held('waiting'))
  arrived = ['waiting']
  const reloaded = await start()
  await reloaded.host(held('waiting'))
  expect((await reloaded.box()).text).toBe('')
  for (let times = 0; times < 2; times++) await reloaded.host(held('waiting', 'returned'))
  expect((await reloaded.box()).text).toBe('waiting')
  expect(calls).toContainEqual(['chat.withdraw', { ...ref, id: 'waiting' }])
})

test('nothing stays on disk of what the log has', async () => {
  const app = await start()
  answerSend = () => ({})
  app.editDraft(key, { attachments: [image] })
  app.send('hello')
  await app.host(held('hello', 'sent', image))
  await app.host()
  expect([...disk.values()]).toEqual([undefined, undefined])
})

test('a refused message comes back once, ahead of what was typed since', async () => {
  const app = await start()
  const problem = { key: 'chat.held' }
  answerSend = () => ({ problem })
  app.send('first')
  const [message] = app.draftOf(key).sending
  app.editDraft(key, { text: 'second' })
  await app.host({ ...message, status: 'returned', problem })
  expect(await app.box()).toMatchObject({ text: 'first\n\nsecond', problem, sending: [] })
})

test('editing a queued message puts the box aside, through a reload and a crash', async () => {
  const first = await start()
  first.editDraft(key, { text: 'mine' })
  first.startEditing(await first.host(held('mispelt')), held('mispelt'))
  expect((await first.box()).text).toBe('mispelt')
  first.editDraft(key, { text: 'mended' })
  await vi.runAllTimersAsync()
  const midway = new Map(disk)

  const reloaded = await start()
  const state = await reloaded.host(held('mispelt'))
  expect((await reloaded.box()).text).toBe('mended')
  reloaded.finishEditing(state, false)
  expect((await reloaded.box()).text).toBe('mine')
  expect(calls.findLast(([name]) => name === 'chat.edit')[1]).toMatchObject({
    id: 'mispelt',
    blocks: [{ text: 'mended' }],
  })

  disk = midway
  expect((await (await start()).box()).text).toBe('mended\n\nmine')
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
    await app.loadDraft('new')
    expect(app.draftOf('new')).toMatchObject({ text: 'mine\n\nstray', attachments: [image] })
  }
  expect(disk.get(key)).toMatchObject({ text: 'stays' })
})

test('typing does not write the images again', async () => {
  const app = await start()
  app.editDraft(key, { attachments: [image] })
  await app.host(held('queued', 'queued', image))
  calls = []
  for (const text of ['a', 'ab', 'abc']) {
    app.editDraft(key, { text })
    await vi.runAllTimersAsync()
  }
  expect([calls.length, JSON.stringify(calls).includes(image.data)]).toEqual([3, false])
})
