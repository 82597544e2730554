import { randomBytes } from 'node:crypto'
import { appendFileSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { createSandbox } from '../../../../e2e/support/sandbox.ts'
import { writers } from '../../../../e2e/support/writers/index.ts'
import { foldRows } from '../../../shared/fold'
import { changedFiles } from '../../../shared/inspector/changes'
import { digestRows, joinDigests, promptsOf } from '../../../shared/inspector/digest'
import { translator } from '../../../shared/locales'
import { rowId } from '../../../shared/rows'
import { Lines } from '../agents/logs/lines'
import { builtInAgent } from '../agents'
import { readItems } from '../library/read-all'
import { createInspector } from './inspector'
import { Pass } from './pass'
import { contextReport, contextText } from './report'

const turn = (number: number, more = {}) => ({
  prompt: `Prompt ${number}`,
  steps: [
    { edit: `file${number % 2}.ts`, from: `old ${number}`, to: `new ${number}\nmore` },
    { say: `Reply ${number}` },
  ],
  ...more,
})

function written(agent: string, turns) {
  const box = createSandbox({ agents: false })
  onTestFinished(box.remove)
  const log = writers[agent](box.home, { cwd: box.project, turns })
  const subject = { machine: '.', agent, sessionId: log.sessionId, cwd: box.project }
  const updates = []
  const inspector = createInspector(box.env)
  inspector.onUpdate((update) => updates.push(structuredClone(update)))
  onTestFinished(() => inspector['inspector.leave']())
  const next = () => vi.waitUntil(() => updates.shift(), { timeout: 10_000 })
  return { box, log, subject, inspector, next }
}

describe.each(Object.keys(writers))('%s', (agent) => {
  test('a watch sends what is needed, and then only what changed', async () => {
    const { log, subject, inspector, next } = written(agent, [turn(1), turn(2, { compaction: 'Two done.' })])
    await inspector['inspector.watch']({ ...subject, id: 1, need: 'forgotten' })
    expect(Object.keys((await next()).facts)).toEqual(['tasks', 'forgotten'])

    await inspector['inspector.watch']({ ...subject, id: 2, need: 'all' })
    const { id, facts } = await next()
    expect(id).toBe(2)
    expect(facts.instructions.status).toBe('unknown')
    expect(facts.compactions).toMatchObject([{ number: 1, turn: 2 }])
    const { summary, originals } = await inspector['inspector.compaction']({ id: facts.compactions[0].id })
    expect(summary).toBe('Two done.')
    const reply = originals.find(({ text }) => text === 'Reply 1')
    expect(facts.forgotten).toContain(reply.id)
    expect(await inspector['inspector.row']({ id: reply.id })).toMatchObject({ type: 'message', text: 'Reply 1' })

    log.append(turn(3))
    const update = await next()
    expect(Object.keys(update.facts).sort()).toEqual(['calls', 'cost'])
    expect(update.callsFrom).toBe(facts.calls.length)
    expect(update.facts.calls[0].turn).toBe(3)
  })

  test('a large log is read from the loaded rows on for its marks, and whole for the tab', async () => {
    const noise = turn(1, { steps: [{ shell: 'noise', output: randomBytes(4_400_000).toString('base64') }] })
    const later = [2, 3, 4, 5].map((number) => turn(number, number % 2 ? { compaction: 'So far.' } : {}))
    const { box, subject } = written(agent, [noise, ...later, turn(6)])
    const source = await builtInAgent(agent).source(box.env)
    const file = await source.locate(subject.sessionId)
    const pass = new Pass(subject, box.env)
    const marks = []
    const loaded = new Set()
    let before
    for (let page; !loaded.has('Prompt 2'); before = page.before) {
      page = await source.page(file, before, 1)
      for (const row of foldRows(page.items)) loaded.add(rowId(row)).add(row.blocks?.[0].text)
      await pass.advance(undefined, 'forgotten', page.before)
      marks.push([new Set(loaded), pass.ledger.forgotten().filter((id) => loaded.has(id))])
    }
    expect(pass.ledger.calls().at(-1).turn).toBe(5)

    await pass.advance()
    expect(pass.ledger.calls().at(-1).turn).toBe(6)
    const all = pass.ledger.forgotten()
    expect(marks.at(-1)[1].length).toBeGreaterThan(8)
    // A compaction that a page cuts in two has its own mark once the page before is loaded.
    const messages = (ids) => new Set(ids.filter((id) => !id.startsWith('compaction:')))
    for (const [ids, marked] of marks) expect(messages(marked)).toEqual(messages(all.filter((id) => ids.has(id))))
    expect(new Set(marks.at(-1)[1])).toEqual(new Set(all.filter((id) => loaded.has(id))))
  })

  test('a later compaction holds the earlier one', async () => {
    const { box, subject } = written(agent, [turn(1, { compaction: 'One.' }), turn(2, { compaction: 'Two.' }), turn(3)])
    const report = await contextReport(subject, [subject], box.env)
    const [first, second] = report.folds
    expect(second.originals.map(({ id }) => id)).toContain(`compaction:${first.id}`)
    expect(second.originals.map(({ text }) => text)).toContain('Reply 2')
    expect(second.originals.map(({ text }) => text)).not.toContain('Reply 1')
    expect(contextText(report, translator('en'))).toMatch(/#2 Compaction at turn 2 · about [\d,]+ tokens[^]*\| Two\./)
  })

  test('a log read as it is written gives the facts of one read whole', async () => {
    const { box, log, subject } = written(agent, [
      turn(1, { compaction: 'One.' }),
      turn(2, { compaction: 'Two.' }),
      turn(3),
    ])
    const factsOf = ({ ledger }) => [
      ledger.calls(),
      ledger.forgotten(),
      ledger.compactions().map((compaction) => [compaction, ledger.content(compaction.id)]),
    ]
    const [whole, stepwise] = [new Pass(subject, box.env), new Pass(subject, box.env)]
    await whole.advance()
    const bytes = readFileSync(log.path)
    writeFileSync(log.path, '')
    for (let start = 0; start < bytes.length; start += 150) {
      appendFileSync(log.path, bytes.subarray(start, start + 150))
      await stepwise.advance()
    }
    expect(factsOf(stepwise)).toEqual(factsOf(whole))
  })

  test('the digest of a log of several pages equals that of its rows, and says where each diff is', async () => {
    const noisy = (number) =>
      turn(number, { steps: [{ shell: 'ls', output: 'x'.repeat(40_000) }, ...turn(number).steps] })
    const { box, subject, inspector } = written(
      agent,
      Array.from({ length: 20 }, (_, index) => noisy(index + 1)),
    )
    const source = await builtInAgent(agent).source(box.env)
    const file = await source.locate(subject.sessionId)
    const { items, before } = await source.page(file)
    const digest = joinDigests([
      await inspector['inspector.digest']({ ...subject, before }),
      digestRows(foldRows(items)),
    ])
    expect(before).toBeDefined()
    expect(promptsOf(digest).map(({ text }) => text)).toEqual(
      Array.from({ length: 20 }, (_, index) => `Prompt ${index + 1}`),
    )
    const files = changedFiles(digest, box.project)
    expect(files).toMatchObject([0, 1].map((n) => ({ path: join(box.project, `file${n}.ts`), added: 20, removed: 10 })))
    const { step, turn: number } = files[1].changes[0]
    const row = foldRows((await source.page(file, step.page.before)).items).find(
      ({ id, type }) => id === step.id && type === step.type,
    )
    expect([number, row.diffs[0].oldText.trim()]).toEqual([1, 'old 1'])

    const all = await readItems((cursor) => source.page(file, cursor))
    await fc.assert(
      fc.property(fc.nat(all.length), (cut) => {
        const joined = joinDigests([all.slice(0, cut), all.slice(cut)].map((part) => digestRows(foldRows(part))))
        expect(changedFiles(joined, box.project)).toEqual(changedFiles(digestRows(foldRows(all)), box.project))
      }),
      { seed: 7, numRuns: 25 },
    )
  })
})

test('reads the store that the agent’s command in Settings names', async () => {
  const { box, subject, inspector } = written('claude', [turn(1)])
  renameSync(join(box.home, '.claude'), join(box.home, 'work'))
  expect(await inspector['inspector.digest'](subject)).toEqual([])
  inspector.setCommands({ commands: { claude: { env: { CLAUDE_CONFIG_DIR: '~/work' } } }, customAgents: [] })
  expect(promptsOf(await inspector['inspector.digest'](subject))).toHaveLength(1)
})

test('a detail that is asked for before the log has been read waits for it', async () => {
  const { box, subject, inspector } = written('claude', [turn(1, { compaction: 'One.' })])
  const { folds: compactions } = await contextReport(subject, [], box.env)
  await inspector['inspector.watch']({ ...subject, id: 1, need: 'all' })
  expect((await inspector['inspector.compaction']({ id: compactions[0].id })).summary).toBe('One.')
})

test('a pass reads on from where it was, and starts again when the log is replaced', async () => {
  const { box, log, subject } = written('claude', [turn(1)])
  const early = readFileSync(log.path)
  const pass = new Pass(subject, box.env)
  await pass.advance()
  const { ledger } = pass
  const note = vi.spyOn(ledger, 'note')
  await pass.advance()
  log.append(turn(2))
  await pass.advance()
  expect(note).toHaveBeenCalledTimes(readFileSync(log.path).subarray(early.length).toString().trim().split('\n').length)
  expect(ledger.calls().at(-1).turn).toBe(2)

  writeFileSync(log.path, early)
  await pass.advance()
  expect(pass.ledger.calls().at(-1).turn).toBe(1)
})

test('a log of many batches is traced from its end once, and a rewound turn in it is left out', async () => {
  const long = (number) => turn(number, { steps: [{ say: 'x'.repeat(1_000_000) }] })
  const { box, log, subject } = written(
    'claude',
    Array.from({ length: 20 }, (_, index) => long(index + 1)),
  )
  const rows = readFileSync(log.path, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
  const prompts = rows.filter(({ type }) => type === 'user')
  prompts[14].parentUuid = prompts[6].parentUuid
  writeFileSync(log.path, rows.map((row) => `${JSON.stringify(row)}\n`).join(''))
  const steps = vi.spyOn(Lines.prototype, 'before')
  onTestFinished(() => steps.mockRestore())
  const pass = new Pass(subject, box.env)
  await pass.advance()
  expect(pass.ledger.calls().map(({ prompt }) => prompt)).toEqual(
    prompts.toSpliced(6, 8).map(({ uuid }) => `user:${uuid}`),
  )
  expect(steps.mock.calls.filter(([end]) => end > 19_000_000).length).toBeLessThan(9)
})

test('instructions are unknown without a log or a folder, and partial without the whole list', async () => {
  const { box, log, subject, inspector } = written('claude', [turn(1)])
  const reason = async (changes) => (await inspector['inspector.instructions']({ ...subject, ...changes })).reason?.key
  expect(await reason({ agent: 'custom' })).toBe('inspector.unknown.noLog')
  expect(await reason({ sessionId: 'absent' })).toBe('inspector.unknown.noLog')
  expect(await reason({ cwd: '' })).toBe('inspector.unknown.noFolder')

  const lastUuid = () =>
    readFileSync(log.path, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).uuid)
      .findLast(Boolean)
  const attach = (uuid, attachment) =>
    appendFileSync(log.path, `${JSON.stringify({ parentUuid: lastUuid(), type: 'attachment', uuid, attachment })}\n`)
  attach('a', { type: 'nested_memory', path: box.project, content: { content: 'A folder by now.' } })
  const { instructions, comparison } = await contextReport(subject, [subject], box.env)
  expect(instructions).toMatchObject({ partial: true, files: [{ disk: 'missing' }] })
  expect(comparison.files.map(({ sights }) => sights[0])).toEqual(['unknown', 'unknown', 'seen'])
  attach('b', { type: 'instructions', files: [{ path: 1 }] })
  expect(await reason({})).toBe('inspector.unknown.shape')
})
