/**
 * The real adapters are the oracle: the same turns give the same rows live, replayed over ACP and read from the log.
 * `comparable` lists all that one of those sources lacks.
 */
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { startModel } from '../../../../e2e/support/model'
import { startAdapter } from '../../../../e2e/support/real-adapter'
import { createSandbox } from '../../../../e2e/support/sandbox'
import { exchange, linesOf, recordings, scratchStore, storeOf } from '../../../../e2e/support/stores'
import { writers } from '../../../../e2e/support/writers'
import { lineDiff } from '../../../shared/diff-lines'
import { foldRows } from '../../../shared/fold'
import { textOf } from '../../../shared/items'
import { addToPrompt } from '../acp/content'
import { listSessions, readSession } from '../acp/stored-sessions'
import { Transcriber } from '../acp/transcriber'
import { readConversation } from '../library/read-all'
import { claude } from './claude'
import { codex } from './codex'
import { Prompt } from './logs/prompt'

function comparable(rows) {
  return rows.flatMap((row) => {
    const { type, id, parent } = row
    // A replay has no turn ends, local commands or injected context.
    if (['turn_result', 'notice', 'injected'].includes(type)) return []
    if (type === 'user') {
      // Live prompts have local ids, a log's images have locators, and the wire has a subagent's prompt on its call.
      const blocks = row.blocks.map(({ data, locator, ...block }) => block)
      return parent || textOf(blocks).startsWith('/') ? [] : { type, blocks }
    }
    // Claude's compaction has another id in each source, and only Codex's log has its summary.
    if (type === 'compaction') return { type, status: row.status }
    if (type !== 'tool_call') return { type, id, parent, text: row.text.trim() }
    // The wire has plans without the calls that made them, and only Codex's wire has words for waiting.
    if (row.kind === 'plan' || row.name === 'wait' || row.title === 'Wait for agent activity') return []
    const { kind, title, command, paths, childSessionId } = row
    // A replay has the strings that Claude replaced, and not the lines around them.
    const diffs = row.diffs?.map((diff) => [
      diff.path,
      diff.oldText === null,
      lineDiff(diff).added,
      lineDiff(diff).removed,
    ])
    // A replay does not tell why a call did not run, nor a subagent's log that a command exited with 0.
    const result = { succeeded: row.status === 'completed', exitCode: row.exitCode ?? 0 }
    // Codex has a subagent's task only in the log, and its report only on the wire.
    const output = kind === 'subagent' ? undefined : row.output
    return { type, id, parent, kind, title, command, paths, diffs, childSessionId, ...result, output }
  })
}

/** Replies that no log keeps: the reports of local commands, and Codex's when they were cancelled or steered. */
const liveOnly = { claude: /^## Usage/, codex: /^\*\*Model:|^1 2 3 4 (5 6 )?$/ }

function stops(rows): string[] {
  return rows.flatMap(({ stopReason }) => (stopReason && stopReason !== 'completed' ? stopReason : []))
}

function recordedRows(agent, name: 'live' | 'read') {
  const transcriber = new Transcriber(agent)
  transcriber.replaying = name === 'read'
  const prompts = new Set()
  const items = linesOf(join(recordings, agent.id, `${name}.ndjson`)).flatMap((line) => {
    const { dir, msg } = JSON.parse(line)
    if (msg.method === 'session/update') return transcriber.update(msg.params)
    if (msg.params?.prompt) {
      if (msg.method === 'session/prompt') prompts.add(msg.id)
      const prompt = new Prompt()
      for (const content of msg.params.prompt) addToPrompt(prompt, content)
      return transcriber.beginTurn(`prompt-${msg.id}`, prompt.blocks)
    }
    if (dir !== 'a2c' || msg.method || !prompts.has(msg.id)) return []
    return transcriber.endTurn(`end-${msg.id}`, msg.result ?? { reason: 'failed' }).items
  })
  return foldRows(items)
}

async function loggedRows(store, sessionId: string) {
  return (await readConversation(store, await store.locate(sessionId))).rows
}

describe.each([claude, codex])('$name', (agent) => {
  test('a recorded session with every kind of turn reads the same from all three sources', async () => {
    const { addRecording, store } = scratchStore(agent.id)
    const logged = await loggedRows(store, addRecording())
    const live = recordedRows(agent, 'live').filter(({ text = '' }) => !liveOnly[agent.id].test(text))
    expect(comparable(logged).length).toBeGreaterThan(45)
    expect(comparable(recordedRows(agent, 'read'))).toEqual(comparable(logged))
    expect(stops(live)).toEqual(stops(logged))
    // Live, Codex loses the first line of a slow command, and takes an answer through a form.
    const asLive = logged.flatMap((row) => {
      if (row.type === 'user' && textOf(row.blocks).startsWith('> Which')) return []
      return row.output === 'one\ntwo\n' ? { ...row, output: 'two\n' } : row
    })
    expect(comparable(live)).toEqual(comparable(asLive))
  })

  test('the real adapter lists, loads and continues a written session, and all three sources agree', async () => {
    const model = await startModel([
      {
        when: 'Build',
        steps: [{ think: 'First look.', text: 'Building “中文”.', shell: 'echo built' }, { shell: 'echo no; exit 3' }],
      },
      {
        when: 'Fix',
        steps: [
          { edit: 'a.txt', from: 'old', to: 'new' },
          { write: 'b.txt', content: 'made\n' },
        ],
      },
      { when: 'Plan', steps: [{ plan: [{ content: 'Ship', status: 'in_progress' }] }] },
      { when: 'Delegate', steps: [{ subagent: 'Count them.', title: 'Count' }] },
    ])
    const box = createSandbox({ model })
    box.write('project/a.txt', 'old\n')
    const steps = [
      { think: 'Hm.' },
      { shell: 'make', output: 'no rule', exitCode: 2 },
      { edit: 'a.txt', from: 'a', to: 'b' },
      { say: 'Done.' },
    ]
    const turns = [{ prompt: 'Written', steps, compaction: 'So far.' }, exchange('Later')]
    const written = writers[agent.id](box.home, { cwd: box.project, turns, vendorPrompt: 'Be helpful.' })
    const { adapter, request, transcribe } = await startAdapter(agent, box, model)
    const { store, summary, read } = storeOf(agent.id, box.home)

    expect(await listSessions(adapter)).toMatchObject([{ sessionId: written.sessionId, cwd: box.project }])
    const { sessionId } = written
    const { transcriber, items, listener } = await transcribe(sessionId, 'allow_once')
    transcriber.replaying = true
    await request('session/load', { sessionId, cwd: box.project, mcpServers: [] })
    transcriber.replaying = false
    const mode = { claude: 'default', codex: 'agent-full-access' }[agent.id]
    await request('session/set_mode', { sessionId, modeId: mode })
    for (const text of ['Build', 'Fix', 'Plan', 'Delegate', '/compact', 'Again']) {
      const prompt = [{ type: 'text' as const, text }]
      items.push(transcriber.beginTurn(text, prompt))
      const response = await request('session/prompt', { sessionId, prompt })
      items.push(...transcriber.endTurn(text, response).items)
    }
    expect(await store.holders()).toContainEqual(expect.objectContaining({ sessionId, pid: expect.any(Number) }))
    await request('session/set_title', { sessionId, title: 'Renamed' })
    await request('session/close', { sessionId })
    adapter.forget(listener)
    const replayed = foldRows(await readSession(adapter, sessionId))
    await adapter.stop()
    expect(await store.holders()).toEqual([])
    expect(await summary(sessionId)).toMatchObject({ cwd: box.project, title: 'Renamed' })
    expect(await store.setup(await store.locate(sessionId))).toMatchObject({ mode })
    expect((await read(sessionId)).plan).toEqual([{ content: 'Ship', status: 'in_progress' }])
    const logged = await loggedRows(store, sessionId)
    expect(logged.filter(({ sentence }) => sentence)).toEqual([])
    expect(logged.filter(({ parent, text }) => parent && text === 'You said: Count them.')).toHaveLength(1)
    expect(comparable(replayed)).toEqual(comparable(logged))
    expect(comparable(foldRows(items))).toEqual(comparable(logged))
  })
})
