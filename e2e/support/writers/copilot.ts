/** Writes a session as Copilot does: a folder with its name in `workspace.yaml`, and a log of events. */
import { hash, randomUUID } from 'node:crypto'
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { stringify } from 'yaml'
import { LogFile, reportOf, startOf } from './log-file.ts'
import type { SessionScript, SessionWriter, Step, Turn } from './script.ts'

const model = 'gpt-5.4'

export const writeCopilotSession: SessionWriter = (home, script) => {
  const { id = randomUUID(), cwd, branch = 'main', title: name } = script
  const folder = join(home, '.copilot/session-state', id)
  const events = new Events(new LogFile(join(folder, 'events.jsonl'), id, startOf(script)), script)
  for (const below of ['checkpoints', 'files', 'research']) mkdirSync(join(folder, below), { recursive: true })
  writeFileSync(join(folder, 'workspace.yaml'), stringify({ id, cwd, branch, name }, { lineWidth: 0 }))
  events.add('session.start', { sessionId: id, version: 1, producer: 'copilot-agent', context: { cwd, branch } })
  return events.log.fill(id, script, (turn) => events.turn(turn))
}

class Events {
  readonly log: LogFile
  readonly #script: SessionScript
  #parentId: string | null = null
  #agentId?: string
  #thinking?: string
  #isFirst = true
  #tokens = 9000

  constructor(log: LogFile, script: SessionScript) {
    this.log = log
    this.#script = script
  }

  add(type: string, data: object): void {
    const id = this.log.uuid()
    this.log.add({ type, data, agentId: this.#agentId, id, timestamp: this.log.timestamp, parentId: this.#parentId })
    this.#parentId = id
  }

  turn({ prompt, images = [], steps, cancelled, compaction }: Turn): void {
    this.log.tick()
    const attachments = images.map(({ mimeType, data }) => {
      const assetId = `sha256:${hash('sha256', this.log.uuid())}`
      this.add('session.binary_asset', { assetId, type: 'image', mimeType, data })
      return { type: 'file', displayName: 'picture', assetId, mimeType }
    })
    const transformedContent = `<current_datetime>${this.log.timestamp}</current_datetime>\n\n${prompt}`
    this.add('user.message', { content: prompt, transformedContent, attachments })
    if (this.#isFirst) {
      const { vendorPrompt = '', instructions = {} } = this.#script
      const files = Object.values(instructions).map((text) => `\n<custom_instruction>\n${text}\n</custom_instruction>`)
      this.add('system.message', { role: 'system', content: vendorPrompt + files.join('') })
    }
    this.#isFirst = false
    for (const step of steps) this.#step(step)
    if (cancelled) this.add('abort', { reason: 'user_initiated' })
    if (!compaction) return
    this.add('session.compaction_start', {})
    this.add('session.compaction_complete', { success: true, summaryContent: compaction })
  }

  #step(step: Step): void {
    const path = (name: string) => join(this.#script.cwd, name)
    if ('task' in step) return step.steps.forEach((inner) => this.#step(inner))
    this.log.tick()
    if ('think' in step) this.#thinking = step.think
    else if ('say' in step) this.#reply(step.say, [])
    else if ('shell' in step) {
      const { shell: command, output = '', exitCode = 0 } = step
      this.#call('bash', { command }, () => `${output}\n<shellId: 0 completed with exit code ${exitCode}>`)
    } else if ('read' in step) this.#call('view', { path: path(step.read) }, () => step.content)
    else if ('edit' in step)
      this.#call('edit', { path: path(step.edit), old_str: step.from, new_str: step.to }, () => 'Updated.')
    else if ('write' in step)
      this.#call('create', { path: path(step.write), file_text: step.content }, () => 'Created.')
    else if ('plan' in step) {
      const todos = step.plan.map(({ content, status }) => `- [${status === 'completed' ? 'x' : ' '}] ${content}`)
      this.#call('update_todo', { todos: todos.join('\n') }, () => 'Updated.')
    } else {
      this.#call('task', { description: step.title, prompt: step.subagent }, (toolCallId) => {
        const outer = this.#agentId
        this.#agentId = this.log.uuid()
        this.add('subagent.started', { toolCallId })
        for (const inner of step.steps) this.#step(inner)
        this.#agentId = outer
        return reportOf(step.steps)
      })
    }
  }

  #call(name: string, input: object, run: (id: string) => string): void {
    const toolCallId = `call_${this.log.uuid()}`
    this.#reply('', [{ toolCallId, name, arguments: input, type: 'function' }])
    this.add('tool.execution_start', { toolCallId, toolName: name, arguments: input })
    this.add('tool.execution_complete', { toolCallId, success: true, result: { content: run(toolCallId) } })
  }

  #reply(content: string, toolRequests: object[]): void {
    const inputTokens = (this.#tokens += 200)
    this.add('assistant.turn_start', {})
    this.add('session.usage_record', {
      usage: { model, inputTokens, outputTokens: 80, cacheReadTokens: inputTokens - 200 },
    })
    this.add('assistant.message', {
      messageId: this.log.uuid(),
      model,
      content,
      toolRequests,
      reasoningText: this.#thinking,
    })
    this.#thinking = undefined
  }
}
