import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { emptyTranscript, fold } from '../../shared/fold'
import { draft as draftSchema } from '../../shared/draft'

const ref = { machine: '.', agent: 'any', sessionId: 'one' }
const key = 'any:one'
const image = { type: 'image', mimeType: 'image/png', data: 'AAAA' } as const
const mention = { type: 'file', name: 'Earlier', uri: 'rejoin://session/two?agent=any' } as const
const comment = { lines: { path: 'src/cart.js', side: 'new', from: 4, to: 5 }, quote: '+a\n+b', text: 'Why?' }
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
let answerBrief: () => unknown
let answerLines: () => unknown

beforeEach(() => {
  vi.useFakeTimers()
  ;[disk, calls, arrived, answerSend] = [new Map(), [], [], () => new Promise(() => {})]
  answerBrief = () => ({ value: 'What happened' })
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
    if (name === 'handoff.brief') return answerBrief()
    if (name === 'review.findLines') return answerLines()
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
  const parts = {
    ...(await import('./drafts')),
    ...(await import('./outbox')),
    ...(await import('./queue-editing')),
    ...(await import('./comments')),
  }
  return {
    ...parts,
    async host(...messages) {
      const state = { ...ref, cwd: '/project', messages }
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

const sent = () => calls.filter(([name]) => name === 'chat.send').map(([, { blocks }]) => blocks)

test('comments outlive a restart, a failed send and a crash on the way, and go in one text with their lines', async () => {
  const first = await start()
  first.editComment(key, first.addComment(key, { ...comment, text: '' }), { text: comment.text })
  first.removeComment(key, first.addComment(key, { quote: 'Gone', text: '' }))

  const second = await start()
  expect((await second.box()).comments).toMatchObject([comment])
  answerSend = () => ({ problem: { key: 'chat.held' } })
  second.send('Please')
  expect(await second.box()).toMatchObject({ text: 'Please', comments: [comment] })
  answerSend = () => new Promise(() => {})
  second.send('Please')
  expect(await second.box()).toMatchObject({ text: '', comments: [] })

  expect(await (await start()).box()).toMatchObject({ text: 'Please', comments: [comment] })
  expect(sent()[0]).toEqual([{ type: 'text', text: 'Please\n\nComment on src/cart.js:4-5\n> +a\n> +b\n\nWhy?' }])
})

test('a mentioned session goes with its brief, is not overtaken meanwhile, and is stored without it', async () => {
  const app = await start()
  const reading = Promise.withResolvers()
  answerBrief = () => reading.promise
  app.editDraft(key, { attachments: [mention] })
  app.send('first')
  app.send('second')
  await app.box()
  reading.resolve({ value: 'What happened' })
  await app.box()
  const briefed = { ...mention, brief: 'What happened' }
  expect(sent()).toMatchObject([[{ text: 'first' }, briefed], [{ text: 'second' }]])
  await app.host(held('queued', 'queued', briefed))
  expect(JSON.stringify([...disk])).toContain(mention.uri)
  expect(JSON.stringify([...disk])).not.toContain('What happened')
  await app.host(held('queued', 'returned', briefed))
  expect((await app.box()).attachments).toEqual([mention])
})

test('a comment goes with the numbers that its lines have when it leaves, and is not overtaken meanwhile', async () => {
  const app = await start()
  await app.host()
  const [free, reading] = [Promise.withResolvers(), Promise.withResolvers()]
  answerLines = () => reading.promise
  app.editDraft(key, { comments: [{ ...comment, id: 'c', around: { above: [], line: 'a', below: [] } }] })
  app.sendDraft(key, { address: (blocks) => free.promise.then(() => ({ ref, blocks })) })
  await app.box()
  expect(calls.map(([name]) => name)).not.toContain('review.findLines')
  free.resolve(undefined)
  await app.box()
  app.send('second')
  await app.box()
  reading.resolve({ value: { ...comment.lines, from: 14, to: 15 } })
  await app.box()
  expect(sent()).toEqual([
    [{ type: 'text', text: 'Comment on src/cart.js:14-15\n> +a\n> +b\n\nWhy?' }],
    [{ type: 'text', text: 'second' }],
  ])
})

test.for(['stopped', 'unreadable'])('a message comes back unsent when reading its session is %s', async (how) => {
  const app = await start()
  const reading = Promise.withResolvers()
  answerBrief = () => reading.promise
  app.editDraft(key, { attachments: [mention] })
  app.send('hello')
  if (how === 'stopped') app.stopSending(key)
  reading.resolve(how === 'stopped' ? { value: '' } : { problem: { key: 'session.unknown' } })
  const { text, attachments, problem } = await app.box()
  expect([text, attachments, sent()]).toEqual(['hello', [mention], []])
  expect(problem?.key).toBe(how === 'stopped' ? undefined : 'handoff.unreadable')
})

test('an edited message keeps the session that it mentions', async () => {
  const app = await start()
  const message = held('queued', 'queued', { ...mention, brief: 'Old' })
  const state = await app.host(message)
  app.startEditing(state, message)
  await app.box()
  app.finishEditing(state, false)
  await app.box()
  const [, edit] = calls.findLast(([name]) => name === 'chat.edit')
  expect(edit).toMatchObject({ editing: false, blocks: [{ text: 'queued' }, { brief: 'What happened' }] })
})

test('the host has an edited message’s words while its lines are looked up', async () => {
  answerLines = () => new Promise(() => {})
  const app = await start()
  const state = await app.host(held('mispelt'))
  app.startEditing(state, held('mispelt'))
  await app.box()
  app.editDraft(key, {
    text: 'mended',
    comments: [{ ...comment, id: 'c', around: { above: [], line: 'a', below: [] } }],
  })
  app.finishEditing(state, false)
  await app.box()
  expect(calls.map(([name]) => name)).toContain('review.findLines')
  const [, edit] = calls.findLast(([name]) => name === 'chat.edit')
  expect(edit).toMatchObject({ editing: true, blocks: [{ text: expect.stringContaining('mended') }] })
})

test('after a crash, an edited message comes back in its place in the queue', async () => {
  const app = await start()
  app.editDraft(key, { text: 'mine' })
  app.startEditing(await app.host(held('first'), held('second'), held('third')), held('second'))
  await app.box()
  app.editDraft(key, { text: 'edited' })
  expect((await (await start()).box()).text).toBe('first\n\nedited\n\nthird\n\nmine')
})

test('a Retry that is refused twice leaves its prompt in the box once', async () => {
  const app = await start()
  const { retryAfter } = await import('../transcript/prompt-actions')
  const { useView } = await import('../session/view')
  const failed = { type: 'turn_result', id: 'end', stopReason: 'failed' }
  const items = [
    { ...held('again', 'sent', mention), type: 'user' },
    { type: 'event', event: failed },
  ]
  useView.setState({ ref, transcript: fold(emptyTranscript, items) })
  answerSend = () => ({ problem: { key: 'chat.held' } })
  await retryAfter(failed)
  await retryAfter(failed)
  expect(sent()).toMatchObject(Array(2).fill([{ text: 'again' }, { brief: 'What happened' }]))
  expect(await app.box()).toMatchObject({ text: 'again', attachments: [mention] })
})

test('the choices of a started session stay for a second draft, but not its worktree', async () => {
  const app = await start()
  const { spendChoices } = await import('../new-session/choices')
  const choices = { agent: 'any', cwd: '/work', worktree: true, options: [{ id: 'mode', value: 'plan' }] }
  app.editDraft('new', { text: 'the next one', choices: { ...choices, madeWorktree: '/made' } })
  spendChoices()
  expect(app.draftOf('new').choices).toEqual(choices)
  app.editDraft('new', { text: '' })
  spendChoices()
  expect(app.draftOf('new').choices).toBeUndefined()
})

test('a steer that comes back during an edit joins what is put aside, which the composer lists', async () => {
  const app = await start()
  app.editDraft(key, { text: 'mine' })
  app.startEditing(await app.host(held('steer', 'sent'), held('queued')), held('queued'))
  await app.box()
  await app.host(held('steer', 'returned'), held('queued', 'paused'))
  expect(await app.box()).toMatchObject({ text: 'queued', editing: { aside: { text: 'steer\n\nmine' } } })
})

test('a draft that was stored before there were comments opens whole', async () => {
  disk
    .set(key, draftSchema.parse({ text: 'old' }))
    .set(`+${key}`, draftSchema.parse({ text: '', attachments: [image] }))
  expect(await (await start()).box()).toMatchObject({ text: 'old', comments: [], attachments: [image] })
})
