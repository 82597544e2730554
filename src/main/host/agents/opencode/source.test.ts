import { join } from 'node:path'
import * as fc from 'fast-check'
import { describe, expect, onTestFinished, test } from 'vitest'
import { line, soon } from '../../../../../e2e/support/live-sessions.ts'
import { recorded, scratchOpencode } from '../../../../../e2e/support/opencode-store.ts'
import { exchange } from '../../../../../e2e/support/stores.ts'
import { foldRows } from '../../../../shared/fold'
import { Transcriber } from '../../acp/transcriber'
import { Pass } from '../../inspector/pass'
import { createLibrary } from '../../library/create'
import { opencode } from '.'
import { progressOf } from './presence/status'
import { Database } from './database'
import { ranByUser } from './items'
import { createUsageSource } from './usage'

const user = { role: 'user', agent: 'build' }
const open = { role: 'assistant', time: {} }
const done = { role: 'assistant', time: { completed: 1 }, finish: 'stop' }
const text = (words, more = {}) => ({ type: 'text', text: words, ...more })
const call = (tool, state, callID = 'call_0') => ({ type: 'tool', tool, callID, state })
const lines = (rows) => rows.filter(({ type }) => type !== 'injected').map(line)

function libraryOn(env, agent = opencode) {
  const library = createLibrary(env, {}, [agent])
  onTestFinished(() => library.close())
  return library
}

describe('the recording', () => {
  test('is listed and read, the same in pages of any size', async () => {
    const { env, source, read, addRecording } = scratchOpencode()
    const [id, child, fork] = addRecording()
    expect((await libraryOn(env).list({})).upserts).toMatchObject([
      { sessionId: fork, title: 'Tidy up (fork #1)' },
      { sessionId: id, title: 'Tidy up', cwd: '/home/dev/project' },
    ])
    const rows = await read(id)
    expect(lines(rows).join('\n')).toMatchInlineSnapshot(`
      "user: Tidy up
      thought: First the plan.
      message: Planning.
      plan completed: Rename it
      read completed: tide.ts
      edit completed: tide.ts
      edit completed: notes.md
      execute failed: echo checked; exit 3
      message: All tidy.
      (completed)
      user: Delegate
      subagent completed: Counting
      message: It counted.
      (completed)
      user: Look at these
      message: You said: Called the Read tool with the following input: {"filePath":"/home/dev/project/notes.md"}
      (completed)
      user: Remove the notes
      execute rejected: rm notes.md
      (completed)
      user: Fail
      (failed)
      user: Ramble
      message: On and 
      (cancelled)
      user: /compact
      compaction: completed
      thought: Sum it up.
      (completed)
      user: Think it over
      message: You said: Think it over
      (completed)"
    `)
    expect(await read(id, 1)).toEqual(rows)
    expect(rows.find(({ kind }) => kind === 'subagent')).toMatchObject({ childSessionId: child, output: 'Three.' })
    expect(rows.find(({ name }) => name === 'edit').diffs).toMatchObject([
      { oldText: 'const low = 1', newText: 'const ebb = 1' },
    ])
    expect(rows.find(({ exitCode }) => exitCode)).toMatchObject({ exitCode: 3, output: 'checked\n' })
    expect(rows.find(({ problem }) => problem).problem.values.cause).toContain('No such model')
    expect(lines(await read(child))).toContain('execute completed: ls | wc -l')

    const session = await source.locate(id)
    const [, image, file] = rows.find(({ blocks }) => blocks?.length === 3).blocks
    expect(file).toEqual({ type: 'file', name: 'notes.md', uri: 'file:///home/dev/project/notes.md' })
    expect((await source.image(session, image.locator)).data.toString('latin1', 1, 4)).toBe('PNG')
    await expect(source.image(await source.locate(fork), image.locator)).rejects.toThrow('logs.imageGone')
    expect(await source.setup(session)).toEqual({ mode: 'plan', model: 'scripted/other' })
  })

  test('has the rows of the adapter’s replay, under the same ids', async () => {
    const { read, addRecording } = scratchOpencode()
    const transcriber = Object.assign(new Transcriber(opencode), { replaying: true })
    const replayed = foldRows(
      recorded('replay.ndjson').flatMap((update) => transcriber.update({ sessionId: '', update })),
    )
    // The replay has a summary as a reply, and nothing of the command that asked for it.
    const said = (rows) =>
      rows
        .map((row) => [row.id, row.text ?? row.summary ?? row.command ?? row.blocks?.[0].text])
        .filter(([, words], index) => !['turn_result', 'injected'].includes(rows[index].type) && words !== '/compact')
    expect(Object.fromEntries(said(await read(addRecording()[0])))).toEqual(Object.fromEntries(said(replayed)))
  })

  test('has the calls that OpenCode itself adds up, and a fork’s copies are known', async () => {
    const { env, addRecording } = scratchOpencode()
    const [id, child, fork] = addRecording()
    const usage = createUsageSource(env)
    const { sessions } = await usage.list()
    const read = Object.fromEntries(
      await Promise.all(sessions.map(async (each) => [each.sessionId, await usage.read(each)])),
    )
    for (const row of recorded('store.ndjson').filter(({ table }) => table === 'session')) {
      const sum = (key) => read[row.id].calls.reduce((total, counts) => total + counts[key], 0)
      expect([sum('input'), sum('output')]).toEqual([row.tokens_input, row.tokens_output])
    }
    expect(read[child].parentId).toBe(id)
    const copies = read[fork].calls.filter(({ copied }) => copied)
    expect(copies.map((copy) => copy.id)).toEqual(read[id].calls.map((own) => own.id))
  })

  test('gives the Context tab its calls and its compaction', async () => {
    const { env, addRecording } = scratchOpencode()
    const [id, , fork] = addRecording()
    const [own, forked] = [id, fork].map((sessionId) => new Pass({ agent: 'opencode', sessionId, cwd: '/' }, env))
    await Promise.all([own.advance(), forked.advance()])
    expect(own.ledger.cost().totals).toMatchObject({ calls: 12, input: 14_400 })
    expect(forked.ledger.cost()).toMatchObject({ totals: { calls: 1 }, inheritedCalls: 12 })
    const [{ id: compaction }] = own.ledger.compactions()
    expect(own.ledger.content(compaction).summary).toBe('The tide was renamed.')
    expect(own.ledger.content(compaction).originals[0]).toMatchObject({ text: 'Tidy up' })
    expect(await own.instructions()).toMatchObject({ status: 'unknown' })
  })
})

test('a compaction spares its tail, and with it the instructions that came with a read', async () => {
  const { home, env, write, message } = scratchOpencode()
  const { sessionId } = write({ turns: [exchange('Old')] })
  const path = join(home, 'AGENTS.md')
  const output = `1: a\n\n<system-reminder>\nInstructions from: ${path}\nBe brief.\n</system-reminder>`
  message(sessionId, 'a', user, text('Kept'))
  message(sessionId, 'b', done, call('read', { status: 'completed', output, metadata: { loaded: [path] } }))
  message(sessionId, 'c', user, { type: 'compaction', auto: true, tail_start_id: 'a' })
  message(sessionId, 'd', { ...done, summary: true, parentID: 'c' }, text('So far.'))
  const pass = new Pass({ agent: 'opencode', sessionId, cwd: home }, env)
  await pass.advance()
  expect(pass.ledger.content('d').originals.map((row) => row.text)).toEqual(['Old', 'Answer to Old'])
  expect(await pass.instructions()).toMatchObject({
    partial: true,
    files: [{ path, text: 'Be brief.', disk: 'missing' }],
  })
})

test('following gives what paging gives, though rows are changed in place and a prompt is queued', async () => {
  const { source, read, write, message } = scratchOpencode()
  const { sessionId } = write({ turns: [exchange('First')] })
  const input = { command: 'make' }
  const writes = [
    ['a', user],
    ['a', user, text('Build')],
    ['b', open, text(''), call('bash', { status: 'running', input })],
    ['c', user, text('Queued')],
    ['b', open, text('Building.'), call('bash', { status: 'running', input, metadata: { output: 'cc' } })],
    [
      'b',
      { ...done, finish: 'tool-calls' },
      text('Building.'),
      call('bash', { status: 'completed', input, output: 'ok' }),
    ],
    ['d', open],
    ['d', done, text('Built.')],
    ['e', user, text(ranByUser, { synthetic: true })],
    ['f', { ...open, parentID: 'e' }],
    ['f', { ...open, parentID: 'e' }, call('bash', { status: 'running', input })],
  ]
  let { items, end } = await source.page(await source.locate(sessionId))
  const revisions = new Set()
  for (const [id, data, ...parts] of writes) {
    message(sessionId, id, data, ...parts)
    const session = await source.locate(sessionId)
    revisions.add(session.revision)
    const news = await source.after(session, end)
    items.push(...news.items)
    end = news.end
    expect(foldRows(items)).toEqual(await read(sessionId))
    expect(await source.after(session, end)).toEqual({ items: [], end, more: false })
  }
  expect(lines(foldRows(items)).slice(-2)).toEqual(['user: !make', 'execute running: make'])
  expect(revisions.size).toBe(writes.length)
})

test('what was undone is hidden until it is redone or dropped', async () => {
  const { database, source, read, write, message } = scratchOpencode()
  const { sessionId } = write({ turns: [exchange('Kept')] })
  message(sessionId, 'a', user, text('Undone'))
  message(sessionId, 'b', done, text('Half'), text('and the rest'))
  const kept = ['user: Kept', 'message: Answer to Kept', '(completed)']
  async function change(sql, ...values) {
    const session = await source.locate(sessionId)
    const { end } = await source.page(session)
    database.prepare(sql).run(...values)
    expect(await source.after(session, end)).toBe('stale')
    return (await read(sessionId)).map((row) => row.sentence?.key ?? line(row))
  }
  const revert = (to) => change('UPDATE session SET revert = ?', to && JSON.stringify(to))
  expect(await revert({ messageID: 'a' })).toEqual([...kept, 'logs.rolledBack'])
  expect(await revert({ messageID: 'b', partID: 'prt_b1' })).toContain('message: Half')
  expect(await revert(null)).toContain('message: Half\n\nand the rest')
  expect(await change("DELETE FROM message WHERE id IN ('a', 'b')")).toEqual(kept)
})

test('a damaged or unknown row hides no other, and calls that share an id stay apart', async () => {
  const { read, write, message } = scratchOpencode()
  const { sessionId } = write()
  const run = (command) => call('bash', { status: 'completed', input: { command } })
  message(sessionId, 'a', '{"role":')
  message(sessionId, 'b', open, 'not JSON', { type: 'hologram' }, run('one'), { type: 'tool', state: 7 })
  message(sessionId, 'c', open, run('two'))
  const rows = await read(sessionId)
  expect(rows.map((row) => row.sentence?.key ?? row.command ?? row.kind)).toEqual([
    'logs.skipped.damaged',
    'logs.skipped.damaged',
    'logs.skipped.unknown',
    'one',
    'other',
    'two',
  ])
})

test('the list follows new, renamed, archived and deleted sessions, and leaves out one with no prompt', async () => {
  const { env, database, write } = scratchOpencode()
  const listed = new Map()
  libraryOn(env).watch(({ upserts, removed }) => {
    for (const session of upserts) listed.set(`opencode:${session.sessionId}`, session)
    for (const key of removed) listed.delete(key)
  })
  const sessions = () => [...listed.values()]
  write()
  const session = write({
    turns: [{ prompt: 'Untitled so far', steps: [{ subagent: 'Go', title: 'Sub', steps: [] }] }],
  })
  await soon(sessions).toMatchObject([{ title: 'Untitled so far' }])
  const [{ updatedAt }] = sessions()
  database.exec("UPDATE session SET title = 'Named', time_archived = 1, time_updated = time_updated + 9000")
  await soon(sessions).toMatchObject([{ title: 'Named', archived: true, updatedAt }])
  session.remove()
  await soon(sessions).toEqual([])
})

test('a call waits only while its program has asked and it has not begun, also in a subagent', () => {
  const { path, database: writer, write, message } = scratchOpencode()
  const [top, child] = [write(), write()].map(({ sessionId }) => sessionId)
  const database = new Database(path)
  const asking = (permission, at = Infinity) => ({ requests: [{ at, permission }] })
  const status = (run) => database.read((snapshot) => progressOf(snapshot, top, run)).status
  message(top, 'a', open, call('task', { status: 'running', metadata: { sessionId: child } }))
  message(child, 'b', open, call('write', { status: 'running' }))
  const runs = [undefined, asking('bash'), asking('edit', 0), asking('edit'), asking('external_directory')]
  expect(runs.map(status)).toEqual(['working', 'working', 'working', 'waiting', 'waiting'])
  message(child, 'b', open, call('write', { status: 'running', metadata: {} }))
  expect(status(asking('edit'))).toBe('working')
  message(top, 'a', open, call('question', { status: 'running', time: { start: 1 } }))
  expect(status()).toBe('waiting')
  message(top, 'a', done, text('Done.'))
  message(top, 'c', user, text('A plugin’s note', { ignored: true }))
  expect(status()).toBe('idle')
  message(top, 'c', user, text('A prompt'))
  expect(status()).toBe('working')
  writer.exec('UPDATE message SET time_created = time_created - 120000')
  expect(status()).toBe('idle')
})

test('SQLite’s candidates give the matches of a plain scan', async () => {
  const { env, write, message, addRecording } = scratchOpencode()
  const [, , fork] = addRecording()
  message(fork, 'a', user, text(ranByUser, { synthetic: true }))
  message(fork, 'b', { ...open, parentID: 'a' }, call('bash', { status: 'running', input: { command: 'uptime' } }))
  const reordered = { status: 'completed', metadata: {}, output: '', input: { command: 'whoami' } }
  message(fork, 'c', { ...open, parentID: 'a', finish: 'tool-calls' }, call('bash', reordered))
  const phrases = [
    'Tide **table**',
    'ÉTÉ à Paris',
    '潮汐表',
    'a "quoted"\\path',
    '100%_sure',
    'high\\_tide',
    'line\nbreak',
    'compact',
    '🌊',
  ]
  for (const [index, words] of phrases.entries()) {
    const steps = [{ say: words }, { shell: words, output: `out ${phrases.at(index - 1)}` }, { think: words }]
    const deep = [{ subagent: 'Look', title: 'Scout', steps: [{ say: `${words} below` }, { say: 'Found.' }] }]
    write({
      title: 'T',
      turns: [{ prompt: words, steps, compaction: 'So far' }, exchange(words)],
      updatedAt: 1e12 + index * 2e6,
    })
    write({ title: 'T', turns: [{ prompt: 'Delegate', steps: deep }], updatedAt: 1e12 + index * 2e6 + 1e6 })
  }
  // Two sessions that took turns, so that their parts are among each other's.
  const [early, late] = [0, 1].map(() => write({ title: 'T', turns: [exchange('Nothing yet')] }))
  for (const words of phrases) for (const session of [early, late]) session.append(exchange(words))
  // Its last hits are all in output, so those that count lie far behind them.
  const printed = { prompt: 'Print', steps: [{ shell: 'cat', output: phrases.join(' ') }] }
  write({ title: 'T', turns: [...Array(5).fill(exchange(phrases.join(' '))), ...Array(20).fill(printed)] })
  const coloured = { shell: 'grep dead', output: '\u001b[31mdead\u001b[mlock' }
  write({ title: 'T', turns: [{ prompt: 'Look', steps: [coloured] }], updatedAt: 1e12 - 1e6 })
  const plain = { id: 'opencode', source: async () => ({ ...(await opencode.source(env)), search: undefined }) }
  async function search(agent, query) {
    const library = createLibrary(env, {}, [agent])
    const found = []
    await new Promise((resolve) =>
      library.search(query, ({ results, done: isDone }) => (found.push(...results), isDone && resolve(0))),
    )
    await library.close()
    return found.map(({ sessionId, matches }) => ({ sessionId, matches }))
  }
  const piece = fc.tuple(
    fc.constantFrom(...phrases, 'tide table', 'été', '/compact'),
    fc.nat(3),
    fc.integer({ min: 2, max: 12 }),
  )
  let matches = 0
  await fc.assert(
    fc.asyncProperty(piece, fc.boolean(), fc.boolean(), async ([words, start, length], toolOutput, isReversed) => {
      const excerpt =
        Array.from(words)
          .slice(start, start + length)
          .join('')
          .trim() || words
      const query = { text: isReversed ? excerpt.split(' ').reverse().join(' ') : excerpt, toolOutput }
      const expected = await search(plain, query)
      matches += expected.length
      expect(await search(opencode, query)).toEqual(expected)
    }),
    {
      seed: Number(process.env.FUZZ_SEED ?? 1),
      numRuns: Number(process.env.FUZZ_RUNS ?? 30),
      examples: [
        [['!uptime', 0, 12], false, false],
        [['Let me see', 0, 12], false, false],
        [['whoami', 0, 12], false, false],
        [['high_tide', 0, 12], false, false],
        [['tide table', 0, 12], false, true],
        [['deadlock', 0, 12], true, false],
      ],
    },
  )
  expect(matches).toBeGreaterThan(30)
})
