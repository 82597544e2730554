/** Writes a session as Codex does: numbered rows that hold each step twice, as an item and as the model saw it. */
import { randomUUID } from 'node:crypto'
import { appendFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { LogFile, startOf } from './log-file.ts'
import type { SessionScript, SessionWriter, Step, Turn } from './script.ts'

const model = 'gpt-6.3-astra'
const contextWindow = 258_400

export const writeCodexSession: SessionWriter = (home, script) => {
  const id = script.id ?? randomUUID()
  const rollout = new Rollout(home, id, script, startOf(script))
  if (script.title) {
    const entry = { id, thread_name: script.title, updated_at: rollout.log.timestamp }
    appendFileSync(join(home, '.codex/session_index.jsonl'), `${JSON.stringify(entry)}\n`)
  }
  return rollout.log.fill(id, script, (turn) => rollout.turn(turn))
}

class Rollout {
  readonly log: LogFile
  readonly #home: string
  readonly #id: string
  readonly #script: SessionScript
  #ordinal = 0
  #turnId = ''
  #tokens = 14_000
  #spent = 0

  constructor(home: string, id: string, script: SessionScript, start: number, origin = {}) {
    const time = new Date(start).toISOString()
    const name = `rollout-${time.slice(0, 19).replaceAll(':', '-')}-${id}.jsonl`
    this.log = new LogFile(join(home, '.codex/sessions', ...time.slice(0, 10).split('-'), name), id, start)
    this.#home = home
    this.#id = id
    this.#script = script
    this.#row('session_meta', {
      session_id: id,
      id,
      timestamp: time,
      cwd: script.cwd,
      originator: 'codex-tui',
      cli_version: '0.177.4',
      source: 'cli',
      git: { branch: script.branch ?? 'main' },
      // The sandbox's provider: Codex resumes a session only with the one that it was started with.
      model_provider: 'scripted',
      base_instructions: { text: script.vendorPrompt?.slice(0, script.vendorPrompt.length / 4) ?? '' },
      history_mode: 'paginated',
      multi_agent_version: 'v2',
      ...origin,
    })
  }

  turn({ prompt, images = [], steps, cancelled, compaction }: Turn): void {
    const { cwd, vendorPrompt, instructions } = this.#script
    const first = this.#turnId === ''
    const turn_id = (this.#turnId = this.log.uuid())
    const urls = images.map(({ mimeType, data }) => `data:${mimeType};base64,${data}`)
    this.log.tick()
    this.#row('event_msg', { type: 'task_started', turn_id, model_context_window: contextWindow })
    if (first && vendorPrompt) {
      const kinds = { content_item_kinds: ['model.base_instructions'] }
      const text = vendorPrompt.slice(vendorPrompt.length / 4)
      this.#message('developer', [{ type: 'input_text', text }], { internal_chat_message_metadata_passthrough: kinds })
    }
    if (first && instructions?.['AGENTS.md']) {
      const text = instructions['AGENTS.md']
      const wrapped = `# AGENTS.md instructions for ${cwd}\n\n<INSTRUCTIONS>\n${text}\n</INSTRUCTIONS>`
      const kinds = { content_item_kinds: ['agents_md.instructions'] }
      this.#message('user', [{ type: 'input_text', text: wrapped }], {
        internal_chat_message_metadata_passthrough: kinds,
      })
      this.#row('world_state', { full: true, state: { agents_md: { directory: cwd, text } } })
    }
    const policy = { approval_policy: 'on-request', approvals_reviewer: 'user', sandbox_policy: { type: 'read-only' } }
    this.#row('turn_context', { turn_id, cwd, ...policy, model, effort: 'medium', summary: 'auto' })
    const pictures = (type: string) => urls.map((image_url) => ({ type, image_url }))
    this.#message('user', [{ type: 'input_text', text: prompt }, ...pictures('input_image')])
    this.#item('UserMessage', { content: [{ type: 'text', text: prompt, text_elements: [] }, ...pictures('image')] })
    for (const step of steps) this.#step(step)
    if (compaction !== undefined) {
      this.#row('compacted', { message: compaction })
      this.#item('ContextCompaction', {})
    }
    this.#usage(steps.length)
    if (cancelled) this.#row('event_msg', { type: 'turn_aborted', turn_id, reason: 'interrupted' })
    else this.#row('event_msg', { type: 'task_complete', turn_id, last_agent_message: null })
  }

  #step(step: Step): void {
    const path = (name: string) => join(this.#script.cwd, name)
    const lines = (sign: string, text: string) => text.split('\n').map((line) => `${sign}${line}\n`)
    this.log.tick()
    if ('think' in step) {
      this.#item('Reasoning', { summary_text: [step.think], raw_content: [] })
    } else if ('say' in step) {
      this.#item('AgentMessage', { content: [{ type: 'Text', text: step.say }] })
      this.#message('assistant', [{ type: 'output_text', text: step.say }])
    } else if ('shell' in step) {
      this.#command({ type: 'unknown', cmd: step.shell }, step.output ?? '', step.exitCode)
    } else if ('read' in step) {
      const action = { type: 'read', cmd: `cat ${step.read}`, name: basename(step.read), path: step.read }
      this.#command(action, step.content)
    } else if ('edit' in step) {
      const [removed, added] = [lines('-', step.from), lines('+', step.to)]
      const unified_diff = [`@@ -1,${removed.length} +1,${added.length} @@\n`, ...removed, ...added].join('')
      this.#change(path(step.edit), { type: 'update', unified_diff, move_path: null })
    } else if ('write' in step) {
      this.#change(path(step.write), { type: 'add', content: step.content })
    } else if ('plan' in step) {
      const plan = step.plan.map(({ content, status }) => ({ step: content, status }))
      this.#call('update_plan', { plan }, 'Plan updated')
    } else if ('task' in step) for (const inner of step.steps) this.#step(inner)
    else this.#delegate(step)
  }

  #delegate({ subagent: prompt, title, steps }: Extract<Step, { subagent: string }>): void {
    const seed = this.log.uuid()
    const id = `${seed.slice(0, 24)}0000${seed.slice(0, 8)}`
    const agent_path = `/root/${title.toLowerCase().replaceAll(/[^a-z0-9]+/g, '_')}`
    const source = { subagent: { thread_spawn: { parent_thread_id: this.#id, depth: 1, agent_path } } }
    const child = new Rollout(this.#home, id, this.#script, this.log.now, { parent_thread_id: this.#id, source })
    child.turn({ prompt, steps })
    child.log.flush()
    this.#call('spawn_agent', { task_name: title, message: prompt }, '{}', (callId) =>
      this.#item('SubAgentActivity', { id: callId, kind: 'started', agent_thread_id: id, agent_path }),
    )
  }

  #command(action: { type: string; cmd: string }, output: string, exitCode = 0): void {
    this.#call('exec_command', { cmd: action.cmd }, `Process exited with code ${exitCode}\nOutput:\n${output}`, (id) =>
      this.#item('CommandExecution', {
        id,
        command: ['/bin/bash', '-lc', action.cmd],
        cwd: pathToFileURL(this.#script.cwd).href,
        parsed_cmd: [action],
        source: 'unified_exec_startup',
        status: exitCode === 0 ? 'completed' : 'failed',
        aggregated_output: output,
        exit_code: exitCode,
      }),
    )
  }

  #change(path: string, change: object): void {
    this.#item('FileChange', { changes: { [path]: change }, status: 'completed', stdout: '', stderr: '' })
  }

  #call(name: string, input: object, output: string, during?: (callId: string) => void): void {
    const call_id = `call_${this.log.uuid().replaceAll('-', '')}`
    this.#row('response_item', { type: 'function_call', name, arguments: JSON.stringify(input), call_id })
    during?.(call_id)
    this.#row('response_item', { type: 'function_call_output', call_id, output })
  }

  #usage(steps: number): void {
    const input_tokens = (this.#tokens = Math.min(this.#tokens + 900 * steps, 200_000))
    const counts = { input_tokens, cached_input_tokens: input_tokens - 900, output_tokens: 240 }
    const usage = { ...counts, reasoning_output_tokens: 0, total_tokens: input_tokens + 240 }
    const total = { ...usage, total_tokens: (this.#spent += usage.total_tokens) }
    const info = { total_token_usage: total, last_token_usage: usage, model_context_window: contextWindow }
    this.#row('event_msg', { type: 'token_count', info, rate_limits: null })
  }

  #message(role: string, content: object[], extra = {}): void {
    this.#row('response_item', { type: 'message', role, content, ...extra })
  }

  #item(type: string, fields: object): void {
    const item = { type, id: this.log.uuid(), ...fields }
    const times = { started_at_ms: this.log.now, completed_at_ms: this.log.now }
    this.#row('event_msg', { type: 'item_completed', thread_id: this.#id, turn_id: this.#turnId, item, ...times })
  }

  #row(type: string, payload: object): void {
    this.log.add({ timestamp: this.log.timestamp, ordinal: this.#ordinal++, type, payload })
  }
}
