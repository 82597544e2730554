/** Writes a session as Claude Code does: a tree of rows, one for each block of a reply. */
import { randomUUID } from 'node:crypto'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { LogFile, reportOf, startOf } from './log-file.ts'
import type { SessionScript, SessionWriter, Step, Turn } from './script.ts'

export const writeClaudeSession: SessionWriter = (home, script) => {
  const sessionId = script.id ?? randomUUID()
  const folder = join(home, '.claude/projects', script.cwd.replaceAll(/[^a-zA-Z0-9]/g, '-'))
  const log = new LogFile(join(folder, `${sessionId}.jsonl`), sessionId, startOf(script))
  const rows = new Rows(log, sessionId, script)
  return log.fill(sessionId, script, (turn) => {
    rows.turn(turn)
    if (script.title) log.add({ type: 'ai-title', aiTitle: script.title, sessionId })
  })
}

class Rows {
  readonly #log: LogFile
  readonly #sessionId: string
  readonly #script: SessionScript
  readonly #agentId?: string
  #parentUuid: string | null = null
  #reply?: { id: string; blocks: number }
  #tokens = 18_000
  #instructed = false

  constructor(log: LogFile, sessionId: string, script: SessionScript, agentId?: string) {
    this.#log = log
    this.#sessionId = sessionId
    this.#script = script
    this.#agentId = agentId
  }

  turn({ prompt, images = [], steps, cancelled, compaction }: Turn): void {
    const first = this.#parentUuid === null
    const pictures = images.map(({ mimeType, data }) => ({
      type: 'image',
      source: { type: 'base64', media_type: mimeType, data },
    }))
    this.#log.tick()
    this.#user([{ type: 'text', text: prompt }, ...pictures], { permissionMode: 'default', origin: { kind: 'human' } })
    if (first && this.#script.vendorPrompt) {
      this.#row({
        attachment: { type: 'prompt_snapshot', systemPrompt: [this.#script.vendorPrompt] },
        type: 'attachment',
      })
    }
    if (!this.#instructed) this.#instruct()
    for (const step of steps) this.#step(step)
    if (cancelled) this.#user([{ type: 'text', text: '[Request interrupted by user]' }])
    if (compaction !== undefined) this.#compact(compaction)
  }

  /** AGENTS.md is read only where there is no CLAUDE.md. */
  #instruct(): void {
    const { cwd, instructions = {} } = this.#script
    const name = (['CLAUDE.md', 'AGENTS.md'] as const).find((file) => instructions[file])
    if (!name) return
    const files = [{ path: join(cwd, name), type: 'Project', content: instructions[name].trim() }]
    this.#row({ attachment: { type: 'instructions', files }, type: 'attachment' })
    this.#instructed = true
  }

  #step(step: Step): void {
    const path = (name: string) => join(this.#script.cwd, name)
    this.#log.tick()
    if ('think' in step) this.#block({ type: 'thinking', thinking: step.think, signature: 'c2ln' })
    else if ('say' in step) this.#block({ type: 'text', text: step.say })
    else if ('shell' in step) {
      const { shell: command, output = '', exitCode } = step
      if (exitCode) this.#call('Bash', { command }, `Exit code ${exitCode}\n${output}`, `Error: Exit code ${exitCode}`)
      else this.#call('Bash', { command }, output, { stdout: output, stderr: '', interrupted: false })
    } else if ('read' in step) {
      const numbered = step.content.split('\n').map((line, index) => `${index + 1}\t${line}`)
      this.#call('Read', { file_path: path(step.read) }, numbered.join('\n'))
    } else if ('edit' in step) {
      const input = { file_path: path(step.edit), old_string: step.from, new_string: step.to }
      this.#call('Edit', input, `The file ${input.file_path} has been updated successfully.`)
    } else if ('write' in step) {
      const input = { file_path: path(step.write), content: step.content }
      this.#call('Write', input, `File created successfully at: ${input.file_path}`)
    } else if ('plan' in step) {
      const todos = step.plan.map((entry) => ({ ...entry, activeForm: entry.content }))
      this.#call('TodoWrite', { todos }, 'Todos have been modified successfully.')
    } else if ('task' in step) for (const inner of step.steps) this.#step(inner)
    else this.#delegate(step)
  }

  #delegate({ subagent: prompt, title: description, steps }: Extract<Step, { subagent: string }>): void {
    const id = this.#log.uuid()
    const agentId = `a${id.replaceAll('-', '').slice(0, 16)}`
    const stem = join(this.#log.path.replace(/\.jsonl$/, ''), 'subagents', `agent-${agentId}`)
    const log = new LogFile(`${stem}.jsonl`, `${id.slice(0, 24)}0000${id.slice(0, 8)}`, this.#log.now)
    new Rows(log, this.#sessionId, this.#script, agentId).turn({ prompt, steps })
    log.flush()
    const report = reportOf(steps)
    const result = { status: 'completed', prompt, agentId, content: [{ type: 'text', text: report }] }
    const toolUseId = this.#call('Agent', { description, prompt, subagent_type: 'general-purpose' }, report, result)
    writeFileSync(`${stem}.meta.json`, JSON.stringify({ agentType: 'general-purpose', description, toolUseId }))
  }

  /** As in real logs, a result that is a string is an error. */
  #call(name: string, input: object, content: string, toolUseResult: object | string = {}): string {
    const id = `toolu_${this.#log.uuid().replaceAll('-', '')}`
    this.#block({ type: 'tool_use', id, name, input })
    const result = { tool_use_id: id, type: 'tool_result', content, is_error: typeof toolUseResult === 'string' }
    this.#user([result], { toolUseResult, sourceToolAssistantUUID: this.#parentUuid })
    return id
  }

  #compact(summary: string): void {
    const compactMetadata = { trigger: 'auto', preTokens: this.#tokens }
    const boundary = { type: 'system', subtype: 'compact_boundary', content: 'Conversation compacted', compactMetadata }
    this.#row({ parentUuid: null, logicalParentUuid: this.#parentUuid, ...boundary })
    const preamble = 'This session is being continued from a previous conversation.'
    this.#user(`${preamble}\n\nSummary:\n${summary}`, { isVisibleInTranscriptOnly: true, isCompactSummary: true })
    this.#tokens = 20_000
    this.#instructed = false
  }

  #user(content: object[] | string, extra = {}): void {
    this.#reply = undefined
    this.#row({ type: 'user', message: { role: 'user', content } }, extra)
  }

  #block(block: { type: string; [field: string]: unknown }): void {
    const reply = (this.#reply ??= { id: `msg_${this.#log.uuid().replaceAll('-', '')}`, blocks: 0 })
    if (reply.blocks === 0) this.#tokens = Math.min(this.#tokens + 900, 180_000)
    const usage = { input_tokens: 900, cache_read_input_tokens: this.#tokens, output_tokens: 240 }
    const message = { id: reply.id, type: 'message', role: 'assistant', model: 'claude-opus-5-5', content: [block] }
    const stop_reason = block.type === 'tool_use' ? 'tool_use' : 'end_turn'
    const request = { apiBlockIndex: reply.blocks++, requestId: `req_${reply.id.slice(-24)}` }
    this.#row({ message: { ...message, stop_reason, usage }, ...request, type: 'assistant' })
  }

  #row(fields: object, extra = {}): void {
    const uuid = this.#log.uuid()
    this.#log.add({
      parentUuid: this.#parentUuid,
      isSidechain: this.#agentId !== undefined,
      agentId: this.#agentId,
      ...fields,
      uuid,
      timestamp: this.#log.timestamp,
      ...extra,
      userType: 'external',
      entrypoint: 'cli',
      cwd: this.#script.cwd,
      sessionId: this.#sessionId,
      version: '2.1.341',
      gitBranch: this.#script.branch ?? 'main',
    })
    this.#parentUuid = uuid
  }
}
