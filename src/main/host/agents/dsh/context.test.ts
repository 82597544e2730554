import { randomBytes } from 'node:crypto'
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { frameOf, headerOf, writeLog } from '../../../../../e2e/support/dsh/files.ts'
import { scratchHome } from '../../../../../e2e/support/dsh/home.ts'
import { hasRecordings, loadRecording, recordedNames } from '../../../../../e2e/support/dsh/recordings.ts'
import { TaskfoldRows } from '../../../../../e2e/support/dsh/taskfold.ts'
import { noTasks } from '../../../../shared/inspector/facts'
import { rowId } from '../../../../shared/rows'
import { Pass } from '../../inspector/pass'

/** A session that is under way. `sync` appends the rows made since, and reads them. */
function running(subfolder = '') {
  const { folder, home, env } = scratchHome()
  const cwd = join(folder, 'app', subfolder)
  mkdirSync(cwd, { recursive: true })
  const path = writeLog(home, headerOf({ id: 'one', cwd }), [])
  const rows = new TaskfoldRows()
  rows.prompt('Go')
  const subject = { machine: '.', agent: 'dsh', sessionId: 'one', cwd }
  const pass = new Pass(subject, env)
  const sync = async (need?) => {
    appendFileSync(path, frameOf(rows.take()))
    await pass.advance(undefined, need)
    return pass
  }
  return { rows, sync, cwd, home }
}

const lines = (pass, id) =>
  pass.ledger
    .content(id)
    .originals.map(({ type, label, text }) =>
      type === 'compaction' ? 'fold' : label === 'bash' ? text : (label ?? text),
    )

describe('the task stack', () => {
  test('nests, survives turns, and counts calls that have no result yet', async () => {
    const { rows, sync } = running()
    rows.begin('Outer')
    rows.say('Pausing.')
    rows.endTurn()
    rows.prompt('Carry on')
    rows.begin('Inner', ['bash', { command: 'cat log' }, 'Task begun: Impostor — 9 open.'])
    rows.use(['task_begin', { name: 'Inner' }, 'task_begin failed: that name is open'])
    rows.use(['task_end', { name: 'Outer' }, 'task_end failed (lifo): close Inner first'])
    rows.use(['task_end', { name: 'Inner' }])
    expect((await sync()).tasks()).toEqual({ open: ['Outer', 'Inner'], folding: [], pending: { begin: 0, end: 1 } })
    rows.endTurn({ kind: 'interrupted' })
    expect((await sync()).tasks()).toEqual({ ...noTasks, open: ['Outer', 'Inner'] })
  })

  test('is not looked for in a large log until its end shows a task', async () => {
    const { rows, sync } = running()
    rows.use(['bash', { command: 'noise' }, randomBytes(4_500_000).toString('base64')])
    expect((await sync('tasks')).ledger.calls()).toEqual([])
    rows.begin('Audit')
    expect((await sync('tasks')).tasks().open).toEqual(['Audit'])
  })

  test('lists an ended task until its fold lands', async () => {
    const { rows, sync } = running()
    rows.begin('Audit')
    rows.work('ls')
    rows.end()
    rows.say('Report.')
    expect((await sync()).tasks()).toEqual({ ...noTasks, folding: ['Audit'] })
    rows.fold(3000)
    expect((await sync()).tasks()).toEqual(noTasks)
  })

  test.each([
    ['is below the floor', (rows) => rows.end('all closed. Closed below the fold floor (12 tokens < 2000).')],
    ['lost its mark', (rows) => rows.end('Mark no longer on the surface; task closed without folding.')],
    [
      'was folded by an early version',
      (rows) => rows.use(['task_fold', { name: 'Audit' }, 'Task folded: Audit — done.']),
    ],
    [
      'had its beginning compacted',
      (rows) => {
        const begun = rows.nodes.slice(-2)
        rows.end()
        rows.compact(begun, '## Checkpoint')
      },
    ],
    [
      'failed to fold by the end of its turn',
      (rows) => {
        rows.end()
        rows.say('Report.')
        rows.failFold('summary is not smaller')
        rows.endTurn()
      },
    ],
    [
      'was passed over without a word',
      (rows) => {
        rows.end()
        rows.say('Report.')
        rows.endTurn()
        rows.prompt('Next')
        rows.say('Yes.')
      },
    ],
  ])('leaves no row for a task that %s', async (_, finish) => {
    const { rows, sync } = running()
    rows.begin('Audit')
    finish(rows)
    expect((await sync()).tasks()).toEqual(noTasks)
  })
})

describe('folds', () => {
  function nested(rows) {
    rows.begin('Outer', ['bash', { command: 'beside the beginning' }, 'ok'])
    rows.work('first')
    rows.begin('Inner')
    rows.work('second')
    rows.end(undefined, ['bash', { command: 'beside the end' }, 'ok'])
    rows.say('Inner report.')
    rows.failFold('rate limited')
    const inner = rows.fold(3000)
    rows.end()
    rows.say('Outer report.')
    const outer = rows.fold(5000, 5001)
    rows.say('Finished.')
    return { inner, outer }
  }

  test('are numbered by summary, and open to their originals through a nested one', async () => {
    const { rows, sync } = running()
    const { inner, outer } = nested(rows)
    const pass = await sync()
    expect(pass.ledger.compactions()).toMatchObject([
      { error: 'rate limited' },
      { number: 1, title: 'Inner', tokens: 3000, summaryCall: { paidAgain: false, cacheHit: 11_600 / 12_000 } },
      { number: 2, title: 'Outer', tokens: 5000, summaryCall: { paidAgain: true } },
    ])
    expect(pass.ledger.compactions()[0].number).toBeUndefined()
    expect(lines(pass, outer.compactionId)).toEqual(['first', 'task_begin', 'fold', 'Inner report.', 'task_end'])
    expect(lines(pass, inner.compactionId)).toEqual(['second', 'task_end', 'beside the end'])
    const [second] = pass.ledger.content(inner.compactionId).originals
    expect(await pass.row(second.id)).toMatchObject({ command: 'second', output: 'output of second' })
    const folded = [inner, outer].flatMap(({ compactionId }) => pass.ledger.content(compactionId).originals)
    expect(pass.ledger.forgotten()).toEqual(folded.map(({ id }) => id))
  })

  test('save their span on each later call, less the summary and the call that wrote it', async () => {
    const { rows, sync } = running()
    const { inner, outer } = nested(rows)
    const { totals, savings } = (await sync()).ledger.cost()
    const avoided = (3000 - Math.ceil(inner.text.length / 4)) * 3 + (5000 - Math.ceil(outer.text.length / 4)) * 1
    const spent = 2 * (12_000 + 200)
    expect(savings).toEqual({ avoided, spent, net: avoided - spent })
    expect(totals).toMatchObject({ calls: 11, input: 9 * 1500 + 400 + 5001, output: 9 * 100 + 2 * 200 })
  })

  test('a pruned result stays in sight until a fold covers its replacement', async () => {
    const { rows, sync } = running()
    rows.work('long')
    const pruned = rows.nodes.pop()
    const { data } = rows.pending.find(({ seq }) => seq === pruned)
    rows.nodes.push(
      rows.add('tool/result', data, { surfaceOp: { op: 'replace', startSeq: pruned, endSeq: pruned } }).seq,
    )
    expect((await sync()).ledger.forgotten()).toEqual([])
    rows.compact(rows.nodes.slice(-1), '## Checkpoint')
    expect((await sync()).ledger.forgotten()).toEqual([`tool_call:${data.message.toolCallId}`])
  })
})

describe('instructions', () => {
  test('are folded in the order of their latest change, and compared with the disk', async () => {
    const { rows, sync, cwd, home } = running('packages')
    const root = join(cwd, '..')
    writeFileSync(join(root, 'AGENTS.md'), '\uFEFFTabs.\r\n')
    writeFileSync(join(home, 'AGENTS.md'), 'Be terse.\n')
    const baselineIdentity = JSON.stringify({ projectRoot: '..' })
    const first = { 'AGENTS.md': 'Spaces.\n', '~/.dsh/AGENTS.md': 'Be brief.\n', 'CLAUDE.md': 'Old.\n', 'gone.md': 'x' }
    rows.instruct(first, 'set', { baseline: true, baselineIdentity })
    rows.instruct({ 'AGENTS.md': 'Tabs.\r\n', 'CLAUDE.md': null }, 'replace')
    expect(await (await sync()).instructions()).toEqual({
      status: 'observed',
      files: [
        { path: join(home, 'AGENTS.md'), text: 'Be brief.', disk: 'changed' },
        { path: join(root, 'gone.md'), text: 'x', disk: 'missing' },
        { path: join(root, 'AGENTS.md'), text: 'Tabs.', disk: 'unchanged' },
      ],
    })
  })

  test('follow the surface by position where a span starts at a later seq than it ends', async () => {
    const { rows, sync } = running()
    rows.work('early')
    const early = rows.nodes.slice(-2)
    const covered = rows.instruct({ 'CLAUDE.md': 'Covered.' }).seq
    rows.instruct({ 'AGENTS.md': 'Kept.' })
    const checkpoint = rows.compact(early, '## One').seq
    expect(checkpoint).toBeGreaterThan(covered)
    rows.compact([checkpoint, covered], '## Two')
    expect((await (await sync()).instructions()).files).toMatchObject([{ text: 'Kept.' }])
  })

  test.each([
    [
      'noRows',
      (rows) =>
        rows.add('agent/inbox/spliced', { inserted: [rows.message('user', 'x', { kind: 'agent-instructions' })] }),
    ],
    ['shape', (rows) => rows.instruct({ 'AGENTS.md': 'x' }, 'merge')],
    ['shape', (rows) => rows.instruct({ 'AGENTS.md': 'x' }, 'set', { changes: undefined })],
    ['surface', (rows) => rows.compact([rows.instruct({ 'AGENTS.md': 'x' }).seq, 999], '## Lost')],
  ])('are unknown for the reason %s', async (reason, write) => {
    const { rows, sync } = running()
    write(rows)
    expect(await (await sync()).instructions()).toEqual({
      status: 'unknown',
      reason: { key: `inspector.unknown.${reason}` },
    })
  })
})

describe.skipIf(!hasRecordings)('recorded sessions', () => {
  async function recorded(name: string) {
    const { folder, home, env, read } = scratchHome()
    const { header, rows } = loadRecording(name, folder)
    writeLog(home, header, [rows])
    const pass = new Pass({ machine: '.', agent: 'dsh', sessionId: header.id, cwd: folder }, env)
    await pass.advance()
    return { pass, rows, folder, shown: (await read(header.id)).rows.map(rowId) }
  }

  test.each(recordedNames)('%s: each own call counts once, and every jump has a row', async (name) => {
    const { pass, rows, shown } = await recorded(name)
    const own = rows.slice(rows.findLastIndex(({ data }) => data.inherited === true) + 1)
    const usages = own.flatMap(
      ({ data }) => data.usage ?? data.stream?.findLast(({ chunk }) => chunk?.usage)?.chunk.usage ?? [],
    )
    const sum = (key: string) => usages.reduce((total, usage) => total + (usage[key] ?? 0), 0)
    expect(pass.ledger.cost().totals).toMatchObject({
      input: sum('inputTokens'),
      output: sum('outputTokens'),
      cacheRead: sum('cacheReadTokens'),
    })
    const targets = pass.ledger.calls().flatMap(({ prompt, row }) => [prompt, row ?? prompt])
    expect(shown).toEqual(expect.arrayContaining([...targets, ...pass.ledger.forgotten()]))
    expect(pass.tasks()).toEqual(noTasks)
    expect((await pass.instructions()).reason?.key ?? 'inspector.unknown.noRows').toBe('inspector.unknown.noRows')
  })

  test('a baseline that was compacted away and sent again is in force once', async () => {
    const { pass, folder } = await recorded('session/agent-instructions/session.v4.jsonl')
    writeFileSync(join(folder, 'AGENTS.md'), 'Root snapshot instruction.\n')
    expect((await pass.instructions()).files).toEqual([
      { path: '$DSH_AGENTS_HOME/AGENTS.md', text: 'Shared agents-root snapshot instruction.', disk: 'unknown' },
      { path: join(folder, 'AGENTS.md'), text: 'Root snapshot instruction.', disk: 'unchanged' },
      { path: join(folder, 'nested/AGENTS.md'), text: 'Nested snapshot instruction.', disk: 'missing' },
      {
        path: join(folder, 'scope</system-reminder>/AGENTS.md'),
        text: 'Delimiter path snapshot instruction.',
        disk: 'missing',
      },
    ])
    expect(pass.ledger.rows.producers()).toMatchObject([
      { name: 'agent-instructions', messages: 3 },
      { name: 'runtime-context', messages: 1 },
    ])
  })

  test('a compaction inside a step takes the prompt out of sight', async () => {
    const { pass } = await recorded('session/compaction-recovery/session.v4.jsonl')
    expect(pass.ledger.compactions()).toMatchObject([
      { number: 1, tokens: 428, afterCalls: 1, summaryCall: { cacheHit: 0 } },
    ])
    expect(pass.ledger.forgotten()).toEqual(['user:message-1', 'injected:message-3'])
  })

  test("a forked subagent's inherited calls are left out", async () => {
    const { pass } = await recorded('sdk/subagent-fork-in-process/session.1.v4.jsonl')
    expect(pass.ledger.cost()).toMatchObject({ inheritedCalls: 1, totals: { calls: 1 } })
  })
})
