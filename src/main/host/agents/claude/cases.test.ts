/** Logs in the shapes that older versions, and faults of Claude Code's own, have left in people's stores. */
import { appendFileSync, cpSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { describe, expect, onTestFinished, test } from 'vitest'
import { outline } from '../../../../../e2e/support/dsh/home'
import { jsonLines, linesOf, recordings, scratchStore } from '../../../../../e2e/support/stores'
import { foldRows } from '../../../../shared/fold'
import { rowId } from '../../../../shared/rows'
import { Pass } from '../../inspector/pass'
import { createLibrary } from '../../library/create'
import { readConversation } from '../../library/read-all'
import { logSource } from '../logs/source'

const first = 'aaaaaaaa-0000-4000-8000-000000000001'
const second = 'bbbbbbbb-0000-4000-8000-000000000002'

/** A home with a case from the fixtures, or with these rows as the first session's log. */
function sample(content: string | object[]) {
  const scratch = scratchStore('claude')
  const project = join(scratch.folder, 'projects/-srv-garden')
  if (typeof content === 'string') cpSync(join(recordings, 'claude/cases', content), project, { recursive: true })
  else scratch.put(`projects/-srv-garden/${first}.jsonl`, content)
  const source = logSource(scratch.store)
  const whole = async (id = first) => (await readConversation(source, await source.locate(id))).rows

  /** What is nested is indented. Also checks that a page for each row gives the same. */
  async function lines(id = first) {
    expect(await scratch.read(id, 1)).toEqual(await scratch.read(id, Infinity))
    const depths = new Map()
    return (await whole(id)).flatMap((row) => {
      const depth = row.parent === undefined ? 0 : depths.get(row.parent) + 1
      if (row.type === 'tool_call') depths.set(row.id, depth)
      const shown =
        row.type === 'tool_call' && !row.name ? [`[${row.title}]`] : outline([{ ...row, childSessionId: '' }])
      return shown.map((line) => '  '.repeat(depth) + line)
    })
  }

  /** The first session's hits, each as its kind and how deep it is nested. */
  async function hits(text: string) {
    const library = createLibrary({}, {}, [{ id: 'claude', source: async () => source }])
    onTestFinished(() => library.close())
    const results = []
    await new Promise<void>((resolve) =>
      library.search({ text }, (progress) => (results.push(...progress.results), progress.done && resolve())),
    )
    const matches = results.find(({ sessionId }) => sessionId === first)?.matches ?? []
    const rows = (await whole()).map(rowId)
    for (const match of matches) if (match.rowId) expect(rows).toContain(match.rowId)
    return matches.map(({ source: kind, under = [] }) => `${kind} ${under.length}`)
  }

  async function cost() {
    const pass = new Pass({ machine: '.', agent: 'claude', sessionId: first, cwd: '/' }, { HOME: scratch.home })
    await pass.advance()
    return pass.ledger.cost()
  }

  return { ...scratch, path: join(project, `${first}.jsonl`), whole, lines, hits, cost }
}

const row = (type, uuid, parentUuid, extra = {}) => ({ parentUuid, type, uuid, version: '2.0.76', ...extra })
const user = (uuid, parent, content: unknown = uuid, extra = {}) =>
  row('user', uuid, parent, { message: { role: 'user', content }, ...extra })
const reply = (uuid, parent, block, id = `msg-${uuid}`, extra = {}) =>
  row('assistant', uuid, parent, { message: { id, content: [block], usage: { input_tokens: 100 } }, ...extra })
const said = (uuid, parent, extra?) => reply(uuid, parent, { type: 'text', text: uuid }, undefined, extra)
const call = (uuid, parent, name = uuid, input = {}, id?) =>
  reply(uuid, parent, { type: 'tool_use', id: uuid, name, input }, id)
const result = (uuid, parent, content = 'ok', extra = {}, id = parent) =>
  user(uuid, parent, [{ type: 'tool_result', tool_use_id: id, content }], extra)
const queue = (operation, content?) => ({ type: 'queue-operation', operation, content })
const left = '! logs.otherBranch'

describe('prompts typed in mid-turn', () => {
  test('one that only the queue’s rows hold shows where the turn took it, and is found', async () => {
    const { lines, hits } = sample('queued-prompt-lost')
    expect(await lines()).toEqual([
      '> Plan the beds',
      '[Bash completed]',
      '> Leave room for rhubarb',
      'Understood, I will leave room for it.',
    ])
    expect(await hits('rhubarb')).toEqual(['user 0'])
  })

  test('each shows once, and none that was taken back', async () => {
    const { lines } = sample([
      user('one', null),
      queue('enqueue', 'taken back'),
      queue('popAll', 'taken back'),
      said('a', 'one'),
      queue('enqueue', 'two'),
      queue('enqueue', 'three'),
      queue('dequeue'),
      user('two', 'a'),
      call('T', 'two'),
      queue('enqueue', '/model'),
      queue('enqueue', 'four'),
      result('r', 'T'),
      queue('remove'),
      queue('remove'),
      said('b', 'r'),
    ])
    expect(await lines()).toEqual(['> one', 'a', '> two', '[T completed]', '> three', '> four', 'b'])
  })
})

describe('links that are no rewind', () => {
  test('a command on the caveat of an earlier one', async () => {
    const { lines, hits } = sample('shell-command-hides-session')
    expect(await lines()).toEqual(['> /clear', '> Plan the beds', 'Beans go north.', '> !ls', '! beds'])
    expect(await hits('Beans')).toEqual(['message 0'])
  })

  const turn = [user('one', null), call('T', 'one'), result('r', 'T'), said('a', 'r')]
  test.for<[string, object[]]>([
    ['a stale progress row', [...turn.toSpliced(2, 0, row('progress', 'p', 'T')), user('two', 'p')]],
    [
      'a report of a retry, written late',
      [...turn, row('system', 's', 'r', { subtype: 'api_error' }), user('two', 's')],
    ],
    ['a report without a parent', [...turn, row('system', 's', null, { subtype: 'turn_duration' }), user('two', 's')]],
    ['a hook in the middle of a step', [...turn, row('attachment', 'h', 'T'), user('two', 'h')]],
  ])('a prompt that hangs on %s', async ([, rows]) => {
    expect(await sample(rows).lines()).toEqual(['> one', '[T completed]', 'a', '> two'])
  })

  test('rows that reached the file in any order, read at once or followed', async () => {
    const rows = [...turn, user('two', 'a'), said('b', 'two')]
    const expected = ['> one', '[T completed]', 'a', '> two', 'b']
    const { path, lines, store } = sample(rows)
    await fc.assert(
      fc.asyncProperty(fc.shuffledSubarray(rows, { minLength: rows.length }), async (shuffled) => {
        writeFileSync(path, '')
        const file = await store.locate(first)
        let { items, end } = await store.page(file)
        for (const next of shuffled) {
          appendFileSync(path, jsonLines([next]))
          const added = await store.after(file, end)
          if (added === 'stale') ({ items, end } = await store.page(file))
          else [items, end] = [[...items, ...added.items], added.end]
        }
        expect(await lines()).toEqual(expected)
        expect(outline(foldRows(items))).toEqual(expected)
      }),
      { seed: 1, numRuns: 100 },
    )
  })

  test('history copied under new ids shows once, with what the copy dropped', async () => {
    const { lines, hits, cost, path, store } = sample('recopied-history')
    const once = ['> Plan the beds', '[Bash completed]', '[Bash completed]', 'Planned.', '> Carry on', 'Carrying on.']
    expect(await lines()).toEqual(once)
    expect(await hits('the beds')).toEqual(['title 0', 'user 0'])
    expect((await cost()).totals).toMatchObject({ calls: 3, input: 300 })
    const logged = linesOf(path)
    writeFileSync(path, jsonLines(logged.slice(0, 6)))
    const file = await store.locate(first)
    const { end } = await store.page(file)
    appendFileSync(path, jsonLines(logged.slice(6)))
    expect(await store.after(file, end)).toBe('stale')
  })

  test('history that the oldest versions copied under new times shows once, and costs nothing in another log', async () => {
    /** Every prompt has the same words. `gaps` has the milliseconds before each row. */
    const run = (name: string, gaps: number[], start: number) =>
      gaps.map((_, index) => {
        const at = start + gaps.slice(0, index + 1).reduce((sum, gap) => sum + gap)
        const extra = { version: '1.0.67', timestamp: new Date(at).toISOString() }
        const [uuid, parent] = [`${name}${index}`, index ? `${name}${index - 1}` : null]
        const text = { type: 'text', text: `reply ${index}` }
        return index % 2 ? reply(uuid, parent, text, `m${index}`, extra) : user(uuid, parent, 'go on', extra)
      })
    const last = run('c', [0, 0, 0, 0, 5, 900], 4000)
    const grown = sample([...run('a', [0, 900], 0), ...run('b', [0, 0, 1, 900], 2000), ...last])
    expect(await grown.lines()).toEqual(['> go on', 'reply 1', '> go on', 'reply 3', '> go on', 'reply 5'])
    expect(await grown.cost()).toMatchObject({ totals: { calls: 3 }, inheritedCalls: 0 })
    expect(await sample(last).cost()).toMatchObject({ totals: { calls: 1 }, inheritedCalls: 2 })
  })

  test('history copied by a second compaction hides nothing that came between', async () => {
    const boundary = (uuid, logicalParentUuid) =>
      row('system', uuid, null, { subtype: 'compact_boundary', logicalParentUuid })
    const early = [user('one', null), said('a', 'one')]
    const { lines } = sample([
      ...early,
      boundary('c1', 'a'),
      user('two', 'c1'),
      said('b', 'two'),
      ...early,
      boundary('c2', 'a'),
      user('three', 'c2'),
    ])
    expect(await lines()).toEqual(['> one', 'a', '~ completed', '> two', 'b', '~ completed', '> three'])
  })
})

describe('a branch that was left', () => {
  test('opens and is found, whether it starts at a prompt, a reply or the first row', async () => {
    const { lines, hits, cost } = sample([
      user('false start', null),
      user('one', null),
      said('first try', 'one'),
      said('a', 'one'),
      user('two', 'a'),
      call('T', 'two'),
      result('r', 'T'),
      queue('remove', 'typed meanwhile'),
      said('b', 'r'),
      user('inner', 'b'),
      user('deep', 'b'),
      user('three', 'a'),
    ])
    expect(await lines()).toEqual([
      left,
      '[false start]',
      '  > false start',
      '> one',
      left,
      '[first try]',
      '  first try',
      'a',
      left,
      '[two]',
      '  > two',
      '  [T completed]',
      '  > typed meanwhile',
      '  b',
      `  ${left}`,
      '  [inner]',
      '    > inner',
      '  > deep',
      '> three',
    ])
    expect(await hits('deep')).toEqual(['user 1'])
    expect(await hits('meanwhile')).toEqual(['user 1'])
    expect((await cost()).totals.calls).toBe(1)
  })

  test('in any tree, every prompt and reply is reached once, and the last one’s ancestors are the conversation', async () => {
    const { path, whole } = sample([])
    await fc.assert(
      fc.asyncProperty(fc.array(fc.tuple(fc.boolean(), fc.nat(4)), { minLength: 1, maxLength: 14 }), async (steps) => {
        const parents = steps.map(([, back], index) => index - 1 - back)
        const rows = steps.map(([isPrompt], index) => {
          const parent = parents[index] < 0 ? null : `n${parents[index]}`
          return isPrompt || !parent ? user(`n${index}`, parent) : said(`n${index}`, parent)
        })
        writeFileSync(path, jsonLines(rows))
        const shown = (await whole()).filter(({ type }) => type === 'user' || type === 'message')
        const names = (some) => some.map(({ id }) => id.replace('msg-', ''))
        const trunk = []
        for (let index = rows.length - 1; index >= 0; index = parents[index]) trunk.unshift(`n${index}`)
        expect(names(shown).sort()).toEqual(rows.map(({ uuid }) => String(uuid)).sort())
        expect(names(shown.filter(({ parent }) => !parent))).toEqual(trunk)
      }),
      { seed: 1, numRuns: 150 },
    )
  })

  test('another session’s rows name nothing, and are set apart', async () => {
    const { lines, summary } = sample('foreign-rows')
    expect(await summary(first)).toMatchObject({
      title: 'Plan the beds',
      updatedAt: Date.parse('2026-03-01T10:00:02Z'),
    })
    expect(await lines()).toEqual([
      '> Plan the beds',
      'Beans go north.',
      '! logs.otherSession',
      '[Label the jars]',
      '  > Label the jars',
      '  Labelled.',
    ])
  })

  test('what an older version’s fork copied is its history, and not its cost', async () => {
    const [theirs, own] = [{ sessionId: second }, { sessionId: first }]
    const { lines, cost } = sample([
      user('one', null, 'one', theirs),
      said('a', 'one', own),
      user('two', 'a', 'two', own),
      said('b', 'two', own),
    ])
    expect(await lines()).toEqual(['> one', 'a', '> two', 'b'])
    expect(await cost()).toMatchObject({ totals: { calls: 1 }, inheritedCalls: 1 })
  })
})

describe('subagents', () => {
  test.for(['flat-subagent', 'inline-sidechain'])('%s opens and is searched', async (name) => {
    const { lines, hits } = sample(name)
    expect(await lines()).toEqual([
      '> Count the pots',
      '[Task completed]',
      '  > Count them all',
      '  [Bash completed]',
      '  Two.',
      'There are two.',
    ])
    expect(await hits('terracotta')).toEqual(['tool_call 1'])
  })

  const aside = { isSidechain: true, sessionId: first }
  test('parallel ones in the session’s log are told apart, even with one prompt', async () => {
    const { lines } = sample([
      user('one', null),
      call('A', 'one', 'Task', { prompt: 'Look' }, 'm'),
      call('B', 'A', 'Task', { prompt: 'Look' }, 'm'),
      user('x', null, 'Look', aside),
      user('y', null, 'Look', aside),
      said('from y', 'y', aside),
      said('from x', 'x', aside),
    ])
    const task = (report) => ['[Task running]', '  > Look', `  ${report}`]
    expect(await lines()).toEqual(['> one', ...task('from x'), ...task('from y')])
  })

  test.for([
    ['beside the session', 'agent-a1.jsonl', 'Look'],
    ['without notes', `${first}/subagents/agent-a1.jsonl`, 'Look'],
    [
      'of a team',
      `${first}/subagents/agent-a1.jsonl`,
      '<teammate-message teammate_id="lead">\nLook\n</teammate-message>',
    ],
  ])('one %s is found by its prompt when no result names it', async ([, name, prompt]) => {
    const { put, lines, hits, store } = sample([user('one', null), call('A', 'one', 'Task', { prompt: 'Look' })])
    const path = put(`projects/-srv-garden/${name}`, [user('x', null, prompt, aside), said('halfway', 'x', aside)])
    expect(await lines()).toEqual(['> one', '[Task running]', '  > Look', '  halfway'])
    expect(await hits('halfway')).toEqual(['message 1'])
    expect(store.affects(path)).toEqual({ sessionId: `${first}:a1` })
  })

  test('a fork opens those of the session that it came from', async () => {
    const named = { toolUseResult: { agentId: 'a1' } }
    const { put, lines } = sample([user('one', null), call('A', 'one', 'Agent'), result('r', 'A', 'ok', named)])
    put(`projects/-srv-garden/${second}/subagents/agent-a1.jsonl`, [user('Look', null, 'Look', aside)])
    expect(await lines()).toEqual(['> one', '[Agent completed]', '  > Look'])
  })
})

describe('the list', () => {
  test('a summary names the session that holds its last row', async () => {
    const { summary } = sample('foreign-summary-title')
    expect((await summary(first)).title).toBe('Mend the shed door')
    expect((await summary(second)).title).toBe('Seed packet sorting')
    const own = sample('own-summary-ignored')
    expect((await own.summary(first)).title).toBe('Watering rota for the allotment')
    expect(await own.hits('allotment')).toEqual(['title 0'])
  })

  test('a session’s time is that of its last turn, whatever was added since', async () => {
    const { summary, path } = sample('order-by-mtime')
    const now = { timestamp: new Date().toISOString() }
    const exit = user('exit', 'hook', '<command-name>/exit</command-name>', now)
    appendFileSync(path, jsonLines([row('attachment', 'hook', null, now), exit, { ...queue('dequeue'), ...now }]))
    expect((await summary(first)).updatedAt).toBe(Date.parse('2025-11-01T10:00:02Z'))
  })

  test('an empty log is passed over in silence', async () => {
    const { store } = sample('empty-log-warning')
    expect(await store.summarize({ ...(await store.locate(second)), modifiedAt: 0 })).toBeUndefined()
  })

  test('a drive has one letter', async () => {
    const { summary } = sample('windows-drive-letter')
    for (const id of [first, second]) expect((await summary(id)).cwd).toBe('C:\\work\\garden')
  })
})

test('a tool’s output is shown without the tags around it, and with those that are its own', async () => {
  const outputOf = async (home) => (await home.read(first)).rows.find(({ type }) => type === 'tool_call').output
  expect(await outputOf(sample('error-tags'))).toBe('File does not exist.')
  const reminder = '<system-reminder>Be careful.</system-reminder>'
  for (const [logged, shown] of [
    ['<persisted-output>\nOutput too large.\n</persisted-output>', 'Output too large.'],
    ['<status>completed</status>\n\n<stdout>\n<b>built</b>\n</stdout>', 'status: completed\n<b>built</b>'],
    ['Done.\n<usage>total_tokens: 5\ntool_uses: 1</usage>', 'Done.'],
    [`1\ta\n${reminder}\n${reminder}\n`, '1\ta'],
    ['<system-reminder>The file is empty.</system-reminder>', 'The file is empty.'],
    ['<note>\n<status>ok</status>\n</note>', '<note>\n<status>ok</status>\n</note>'],
  ]) {
    expect(await outputOf(sample([call('T', null), result('r', 'T', logged)]))).toBe(shown)
  }
})
