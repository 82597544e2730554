import { appendFileSync, readFileSync, truncateSync, writeFileSync } from 'node:fs'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { frameOf, headerOf, linesOf, writeLog } from '../../../../../e2e/support/dsh/files'
import { outline, scratchHome } from '../../../../../e2e/support/dsh/home'
import { RowMaker } from '../../../../../e2e/support/dsh/rows'
import { foldRows } from '../../../../shared/fold'
import { openBytes } from '../logs/bytes'
import { Log } from './log'

const runs = { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 40) }
const header = headerOf({ id: 's', cwd: '/work/app' })

/** Rows whose meaning depends on earlier ones. */
function tangledRows() {
  const rows = new RowMaker()
  const delegate = (id: string, description: string) => ({ id, name: 'subagent', input: { description } })
  const calls = [
    delegate('a', 'Same'),
    delegate('b', 'Same'),
    delegate('c', 'Other'),
    { id: 'd', name: 'bash', input: { command: 'rm x' } },
    {
      id: 'e',
      name: 'write',
      input: { file_path: 'new.txt', content: '新', sandbox_permissions: 'danger-full-access' },
    },
    { id: 'f', name: 'bash', input: { command: 'false' } },
  ]
  rows.prompt('你好 😀')
  rows.reply({ think: 'Hm.', calls })
  for (const call of calls) rows.call(call)
  const queued = ['Withdrawn', 'Blocked later'].map((text) => rows.message('user', text, { kind: 'user' }))
  rows.add('agent/inbox/spliced', { target: 'next-turn', start: 0, inserted: queued })
  rows.add('agent/inbox/spliced', { target: 'next-turn', start: 0, removedCount: 1, inserted: [], outcome: 'canceled' })
  for (const [childId, label] of [
    ['C', 'Other'],
    ['A', 'Same'],
    ['B', 'Same'],
  ])
    rows.add('subagent/catalog', { childId, label })
  rows.add('approval/asked', { id: 'q', callId: 'd' })
  rows.add('approval/decided', { id: 'q', outcome: 'rejected' })
  for (const id of 'abcd') rows.result(id, { text: 'Over', isError: id === 'd' })
  rows.result('e', { text: 'Created', meta: { path: '/work/app/new.txt', diffs: [] } })
  rows.result('f', { text: 'no\n[exit code: 3]' })
  rows.endTurn()
  rows.add('turn/start', { turn: 2 })
  rows.add('agent/inbox/spliced', { target: 'next-turn', start: 0, removedCount: 1, inserted: [] })
  rows.add('turn/end', { turn: 2, reason: { kind: 'blocked' } })
  return rows.take()
}

async function shown(batches: object[][]) {
  const { home, read } = scratchHome()
  writeLog(home, header, batches)
  return read('s', 1)
}

test('rows that depend on earlier ones find them on any page', async () => {
  const { rows } = await shown(tangledRows().map((row) => [row]))
  expect(outline(rows)).toEqual([
    '> 你好 😀',
    '(thinks)',
    '[subagent completed] A',
    '[subagent completed] B',
    '[subagent completed] C',
    '[bash rejected]',
    '[write completed]',
    '[bash failed]',
    '= completed',
    '> Blocked later',
    '= blocked',
  ])
  expect(rows.find((row) => row.id === 'e').diffs).toEqual([
    { path: '/work/app/new.txt', oldText: null, newText: '新' },
  ])
  expect(rows.find((row) => row.id === 'e').input).toEqual({ sandbox_permissions: 'danger-full-access' })
  expect(rows.find((row) => row.id === 'f')).toMatchObject({ command: 'false', output: 'no', exitCode: 3 })
})

test('each way that a turn ends is told apart', async () => {
  const rows = new RowMaker()
  for (const kind of ['completed', 'blocked', 'max-tokens', 'interrupted', 'forked', 'budget']) rows.endTurn({ kind })
  rows.endTurn({ kind: 'error', error: { message: 'No key' } })
  for (const kind of ['user', 'parent', 'disposed']) rows.endTurn({ kind: 'aborted', reason: { kind } })
  const results = (await shown([rows.take()])).rows.map((row) => [row.stopReason, row.problem?.key].join(' ').trim())
  expect(results).toEqual([
    'completed',
    'blocked dsh.promptBlocked',
    'max-tokens',
    'interrupted',
    'forked',
    'interrupted dsh.stoppedByPlugin',
    'failed dsh.turnFailed',
    'cancelled',
    'interrupted dsh.stoppedByParent',
    'interrupted dsh.stoppedByClosing',
  ])
})

test.each([true, false])('any split of a log’s bytes gives the same rows, each once (packed: %s)', async (packed) => {
  const { home, store, read } = scratchHome()
  const logged = tangledRows()
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: 1, max: 9 }), fc.array(fc.nat()), async (size, cuts) => {
      const batches = Object.values(Object.groupBy(logged, (row) => Math.floor(row.seq / size)))
      const path = writeLog(home, header, batches, { packed })
      const [whole, bytes] = [await read('s'), readFileSync(path)]
      truncateSync(path)
      const file = { ...(await store.locate('s')), modifiedAt: Infinity }
      let { items, end } = await store.page(file)
      let written = 0
      for (const cut of [...cuts.map((at) => at % bytes.length).sort((a, b) => a - b), bytes.length]) {
        appendFileSync(path, bytes.subarray(written, cut))
        written = cut
        const appended = await store.after(file, end)
        items = [...items, ...appended.items]
        end = appended.end
      }
      expect(items).toEqual(whole.pages[0].items)
    }),
    runs,
  )
})

test('rows with any value in any field are read without failing, and page alike', async () => {
  const { home, read } = scratchHome()
  const change = fc.tuple(fc.nat(), fc.jsonValue({ maxDepth: 2 }))
  await fc.assert(
    fc.asyncProperty(fc.array(change, { minLength: 10, maxLength: 60 }), async (changes) => {
      const logged = JSON.parse(JSON.stringify(tangledRows()))
      const slots = (value) =>
        Object.entries(value).flatMap(([key, inner]) => [
          [value, key],
          ...(inner instanceof Object ? slots(inner) : []),
        ])
      const all = slots(logged)
      for (const [at, value] of changes) all[at % all.length][0][all[at % all.length][1]] = value
      writeLog(home, header, [logged.slice(0, 20), logged.slice(20)])
      expect((await read('s', 1)).rows).toEqual((await read('s')).rows)
    }),
    runs,
  )
})

test('says what it skipped, and shows the rest', async () => {
  const { home, store, read } = scratchHome()
  const rows = new RowMaker()
  const path = writeLog(home, header, [rows.exchange('One', '1')])
  const odd = linesOf([{ type: 'future/row' }, { type: 'future/aside', ignorable: true }, { type: 'job/settled' }])
  const damaged = frameOf(rows.exchange('Two', '2')).fill(7, 40, 50)
  const [third, fourth] = [frameOf(rows.exchange('Three', '3')), frameOf(rows.exchange('Four', '4'))]
  appendFileSync(path, Buffer.concat([damaged, frameOf(`{"type":\n${odd}`), third, fourth.subarray(0, -2)]))
  const file = { ...(await store.locate('s')), modifiedAt: 0 }
  const { items, end } = await store.page(file)
  const skipped = ['! dsh.damagedFrame', '! logs.skipped.damaged', '! logs.skipped.unknown']
  const sound = ['> One', '1', '= completed', ...skipped, '> Three', '3', '= completed']
  expect(outline(foldRows(items))).toEqual([...sound, '! logs.skipped.unfinished'])
  expect(await store.after(file, end)).toEqual({ items: [], end, more: false })
  appendFileSync(path, fourth.subarray(-2))
  expect(await store.after(file, end)).toBe('stale')
  expect(outline((await read('s', 1)).rows)).toEqual([...sound, '> Four', '4', '= completed'])
})

test('a plain log reads the same with CRLF and a byte order mark', async () => {
  const { add, read } = scratchHome()
  const path = add(header, { packed: false })
  const { rows } = await read('s')
  writeFileSync(path, `\uFEFF${readFileSync(path, 'utf8').replaceAll('\n', '\r\n')}`)
  expect((await read('s', 1)).rows).toEqual(rows)
})

test('a log that was cut, replaced or migrated is stale', async () => {
  const { store, add } = scratchHome()
  const endOf = async () => (await store.page(await store.locate('s'))).end
  const after = async (cursor) => store.after(await store.locate('s'), cursor)
  add({ ...header, version: 3 })
  const beforeMigration = await endOf()
  const path = add(header)
  expect(await after(beforeMigration)).toBe('stale')
  expect((await store.page(await store.locate('s'), beforeMigration)).items).toEqual([])
  for (const change of [() => truncateSync(path, 200), () => add({ ...header, createdAt: 1 })]) {
    const end = await endOf()
    change()
    expect(await after(end)).toBe('stale')
  }
})

test('the end of 50,000 frames is found without reading the rest', () => {
  const { home } = scratchHome()
  const rows = new RowMaker()
  const path = writeLog(home, header, [])
  const filler = frameOf(rows.exchange('Early', 'e'))
  appendFileSync(path, Buffer.concat([...Array(50_000).fill(filler), frameOf(rows.exchange('Last', 'l'))]))
  const bytes = openBytes(path)
  let bytesRead = 0
  using log = new Log(path, { ...bytes, read: (start, end) => ((bytesRead += end - start), bytes.read(start, end)) })
  const latest = [...log.rowsBefore({ offset: log.end(), within: 0 }).take(1000)]
  expect(latest.find((row) => row.type === 'user/message').data.content[0].text).toBe('Last')
  expect(bytesRead).toBeLessThan(bytes.size / 50)
})

test('a whole session in one frame is still read a page at a time', async () => {
  const { home, store, read } = scratchHome()
  const rows = new RowMaker()
  writeLog(home, header, [Array.from({ length: 600 }, (_, turn) => rows.exchange(`Q${turn}`, 'a'.repeat(9000))).flat()])
  const whole = await read('s')
  expect([whole.pages.length > 10, outline(whole.rows).length]).toEqual([true, 1800])
  const file = await store.locate('s')
  const first = await store.after(file, whole.pages[0].end)
  const second = await store.after(file, first.end)
  expect([first.more, second.more]).toEqual([true, false])
  expect(foldRows([...whole.pages[0].items, ...first.items, ...second.items])).toEqual(whole.rows)
})
