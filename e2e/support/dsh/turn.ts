/** The stand-in's turns: ask the scripted model, stream to plugins, commit to the log and the wire, run tools. */
import { execFile } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { readFileSync, writeFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { createInterface } from 'node:readline'
import { Readable } from 'node:stream'
import { headerOf } from './files.ts'
import { editResult, readResult, shellResult, writeResult } from './results.ts'
import { announce, Session } from './session.ts'

export interface Client {
  update(update: object): void
  mayRun(toolCallId: string): Promise<boolean>
}

const maxRetries = 1

/** Gives the reason of the turn's end. The log is not flushed for it, as dsh does not wait for that either. */
export async function runTurn(session: Session, content, client: Client, signal: AbortSignal) {
  const { rows } = session
  const prompt = content.flatMap((block) => block.text ?? []).join('\n')
  let reason: { kind: string; reason?: unknown; error?: { message: string; code: string } } = { kind: 'completed' }
  rows.prompt(content)
  try {
    for (let question: object = { prompt }; ; rows.nextStep()) {
      const call = await step(session, question, client, signal)
      if (!call) break
      rows.call(call)
      const { id: toolCallId, name: title, input: rawInput } = call
      client.update({ sessionUpdate: 'tool_call', toolCallId, title, kind: 'other', status: 'in_progress', rawInput })
      session.flush()
      const aborted = {
        text: 'Error: tool call aborted',
        isError: true,
        error: { name: 'AbortError', code: 'ABORTED' },
      }
      const outcome = await runTool(session, call, client, signal).catch((error) => ({
        text: `Error: ${error.message}`,
        isError: true,
      }))
      const result: { text: string; isError?: boolean } = signal.aborted ? aborted : outcome
      rows.result(call.id, result)
      client.update({
        sessionUpdate: 'tool_call_update',
        toolCallId,
        status: result.isError ? 'failed' : 'completed',
        content: [{ type: 'content', content: { type: 'text', text: result.text } }],
      })
      signal.throwIfAborted()
      question = { answeredCall: call.id }
    }
  } catch (error) {
    reason = signal.aborted
      ? { kind: 'aborted', reason: signal.reason }
      : { kind: 'error', error: { message: error.message, code: 'UNKNOWN' } }
  }
  rows.endTurn(reason)
  return reason
}

/** One model call, with its retries. Gives the tool call that it asked for. */
async function step(session: Session, question: object, client: Client, signal: AbortSignal) {
  const { rows } = session
  for (let retry = 1; ; retry++) {
    session.flush()
    const attemptId = randomUUID()
    let [revision, index] = [0, 0]
    const frame = (fields: object) =>
      announce('agent/assistant-stream', { agent: { session }, frame: { attemptId, revision: ++revision, ...fields } })
    const end = ({ type, seq }) => frame({ type: 'end', index, outcome: { kind: 'committed', eventType: type, seq } })
    const draft = { think: '', text: '', calls: [] }
    const commit = (extra = {}) => {
      const row = rows.reply({ ...draft, ...extra })
      end(row)
      const messageId = row.data.message.id
      const say = (sessionUpdate: string, text: string) =>
        text && client.update({ sessionUpdate, messageId, content: { type: 'text', text } })
      say('agent_thought_chunk', draft.think)
      say('agent_message_chunk', draft.text)
      client.update({ sessionUpdate: 'usage_update', used: 1244 + 220 * rows.turn, size: 1_000_000 })
    }

    frame({ type: 'start', ...rows.place })
    try {
      for await (const chunk of askModel({ ...question, cwd: session.header.cwd }, signal)) {
        frame({ type: 'chunk', index: index++, time: Date.now(), chunk })
        if (chunk.type === 'reasoning-delta') draft.think += chunk.text
        if (chunk.type === 'text-delta') draft.text += chunk.text
        if (chunk.type === 'tool-call-delta') draft.calls.push({ ...chunk, input: JSON.parse(chunk.argumentsDelta) })
      }
      commit()
      return draft.calls[0]
    } catch (error) {
      const failure = { message: error.message, code: error.code ?? 'TRANSPORT' }
      const finish = { type: 'chunk', time: Date.now(), chunk: { type: 'finish', reason: { kind: 'error', failure } } }
      if (signal.aborted && draft.text) commit({ calls: [], interrupted: true })
      else end(rows.add('assistant/attempt', { ...rows.place, stream: signal.aborted ? [] : [finish] }))
      if (signal.aborted || failure.code === 'REFUSED' || retry > maxRetries) throw error
      rows.add('llm/retry', { retryId: attemptId, ...rows.place, retry, maxRetries, delayMs: 0, failure })
    }
  }
}

async function* askModel(question: object, signal: AbortSignal) {
  const refusal = (message: string, code = 'REFUSED') => Object.assign(new Error(message), { code })
  const { DEEPSEEK_API_KEY, DEEPSEEK_BASE_URL } = process.env
  if (!DEEPSEEK_API_KEY) throw refusal('llm-deepseek: no API key for provider route "deepseek-official"')
  const response = await fetch(`${DEEPSEEK_BASE_URL}/dsh`, { method: 'POST', body: JSON.stringify(question), signal })
  if (!response.ok) throw refusal((await response.json()).error.message, response.status < 500 ? 'REFUSED' : 'SERVER')
  for await (const line of createInterface({ input: Readable.fromWeb(response.body) })) {
    if (line.startsWith('data: ')) yield JSON.parse(line.slice(6))
  }
}

async function runTool(session: Session, { id, name, input }, client: Client, signal: AbortSignal) {
  const { rows, header } = session
  const path = resolve(header.cwd, input.file_path ?? '')
  if (input.sandbox_permissions) {
    const approval = randomUUID()
    rows.add('approval/asked', { id: approval, toolName: name, callId: id })
    const allowed = await client.mayRun(id)
    const outcome = signal.aborted ? 'cancelled' : allowed ? 'allowed-once' : 'rejected'
    rows.add('approval/decided', { id: approval, outcome })
    if (outcome !== 'allowed-once') throw new Error('the user rejected escalating this command')
  }
  switch (name) {
    case 'bash':
      return new Promise<{ text: string }>((done) => {
        execFile('bash', ['-c', input.command], { cwd: header.cwd, signal }, (error, output, errors) =>
          done(shellResult(header.cwd, output + errors, Number(error?.code ?? 0))),
        )
      })
    case 'read':
      return readResult(path, readFileSync(path, 'utf8'))
    case 'edit':
      writeFileSync(path, readFileSync(path, 'utf8').split(input.old_string).join(input.new_string))
      return editResult(path, input.old_string, input.new_string)
    case 'write':
      writeFileSync(path, input.content)
      return writeResult(path)
    case 'todo_write':
      rows.add('todo/write', input)
      return { text: 'Updated todo list.' }
    case 'subagent': {
      const lineage = { parentSession: session.id, origin: 'subagent', delegationDepth: header.delegationDepth + 1 }
      const child = await Session.create(headerOf({ id: randomUUID(), cwd: header.cwd, ...lineage }))
      rows.add('subagent/catalog', { version: 0, childId: child.id, mode: 'one-shot', label: input.description })
      await runTurn(child, [{ type: 'text', text: input.prompt }], { update() {}, mayRun: async () => false }, signal)
      await child.close()
      return { text: `subagent ${child.id} finished` }
    }
    default:
      throw new Error(`unknown tool "${name}"`)
  }
}
