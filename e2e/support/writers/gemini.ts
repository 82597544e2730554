/** Writes a session as Gemini CLI does: a reply is written again as its call is made and ends, and the result once more. */
import { hash, randomUUID } from 'node:crypto'
import { writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { LogFile, reportOf, startOf } from './log-file.ts'
import type { SessionScript, SessionWriter, Step, Turn } from './script.ts'

export const writeGeminiSession: SessionWriter = (home, script) => {
  const id = script.id ?? randomUUID()
  const start = startOf(script)
  const project = join(home, '.gemini/tmp', `${basename(script.cwd)}-${hash('sha256', script.cwd).slice(0, 4)}`)
  const name = `session-${new Date(start).toISOString().slice(0, 16).replace(':', '-')}-${id.slice(0, 8)}.jsonl`
  const chat = new Chat(join(project, 'chats', name), id, script, start, 'main')
  writeFileSync(join(project, '.project_root'), script.cwd)
  return chat.log.fill(id, script, (turn) => chat.turn(turn))
}

class Chat {
  readonly log: LogFile
  readonly #id: string
  readonly #script: SessionScript
  #history: string[] = []
  #thoughts: object[] = []
  #tokens = 9000

  constructor(path: string, id: string, script: SessionScript, start: number, kind: string) {
    this.log = new LogFile(path, id, start)
    this.#id = id
    this.#script = script
    const { timestamp } = this.log
    const projectHash = hash('sha256', script.cwd)
    this.log.add({ sessionId: id, projectHash, startTime: timestamp, lastUpdated: timestamp, kind })
    const [file, text] = [join(script.cwd, 'GEMINI.md'), script.instructions?.['GEMINI.md']?.trim()]
    const loaded = text ? `--- Context from: ${file} ---\n${text}\n--- End of Context from: ${file} ---\n` : ''
    // Its system prompt is not logged, but the folder's tree is.
    const context = `<session_context>\n${script.vendorPrompt?.slice(0, 6000) ?? ''}\n${loaded}</session_context>`
    this.#message({ type: 'user', content: [{ text: context }] })
  }

  turn({ prompt, images = [], steps, cancelled, compaction }: Turn): void {
    this.log.tick()
    this.#message({ type: 'user', content: [{ text: prompt }, ...images.map((inlineData) => ({ inlineData }))] })
    for (const step of steps) this.#step(step)
    if (cancelled) this.#message({ type: 'info', content: 'Request cancelled.' })
    if (compaction) {
      const removeIds = this.#history.splice(1)
      this.#add({ type: 'user', content: [{ text: `<state_snapshot>\n${compaction}\n</state_snapshot>` }] })
      this.#add({ type: 'gemini', content: [{ text: 'Got it.' }] })
      this.log.add({ $patch: { removeIds } })
    }
    if (this.#script.title) this.log.add({ $set: { summary: this.#script.title } })
  }

  #step(step: Step): void {
    const path = (name: string) => join(this.#script.cwd, name)
    if ('task' in step) return step.steps.forEach((inner) => this.#step(inner))
    this.log.tick()
    if ('think' in step) this.#thoughts.push({ subject: '', description: step.think, timestamp: this.log.timestamp })
    else if ('say' in step) this.#reply(step.say)
    else if ('shell' in step) {
      const exit = step.exitCode ? `\nExit Code: ${step.exitCode}` : ''
      const output = `Output: ${step.output || '(empty)'}${exit}\nProcess Group PGID: 4242`
      this.#call('run_shell_command', { command: step.shell }, output, { resultDisplay: step.output })
    } else if ('read' in step) this.#call('read_file', { file_path: path(step.read) }, step.content)
    else if ('edit' in step)
      this.#call('replace', { file_path: path(step.edit), old_string: step.from, new_string: step.to }, 'Modified.')
    else if ('write' in step) this.#call('write_file', { file_path: path(step.write), content: step.content }, 'Wrote.')
    else if ('plan' in step) {
      const todos = step.plan.map(({ content, status }) => ({ description: content, status }))
      this.#call('write_todos', { todos }, 'Updated.')
    } else {
      const agentId = `${this.log.uuid().slice(0, 24)}${this.log.uuid().slice(0, 8)}0000`
      const file = join(this.log.path, '..', this.#id, `${agentId}.jsonl`)
      const child = new Chat(file, agentId, { cwd: this.#script.cwd, turns: [] }, this.log.now, 'subagent')
      child.turn({ prompt: step.subagent, steps: step.steps })
      child.log.flush()
      this.#call('invoke_agent', { agent_name: step.title, prompt: step.subagent }, reportOf(step.steps), { agentId })
    }
  }

  #call(name: string, args: object, output: string, more = {}): void {
    const reply = this.#reply('')
    const call = { id: `${name}__${this.log.uuid()}`, name, args, timestamp: this.log.timestamp }
    const result = [{ functionResponse: { id: call.id, name, response: { output } } }]
    this.log.add({ ...reply, toolCalls: [{ ...call, status: 'scheduled' }] })
    this.log.add({ ...reply, toolCalls: [{ ...call, status: 'success', result, ...more }] })
    this.#message({ type: 'user', content: result })
  }

  #reply(content: string) {
    const input = (this.#tokens += 200)
    const tokens = { input, output: 80, cached: input - 200, thoughts: 0, tool: 0, total: input + 80 }
    return this.#message({
      type: 'gemini',
      content,
      thoughts: this.#thoughts.splice(0),
      tokens,
      model: 'gemini-2.5-pro',
    })
  }

  #message(fields: object) {
    const message = this.#add(fields)
    this.log.add({ $set: { lastUpdated: this.log.timestamp } })
    return message
  }

  #add(fields: object) {
    const message = { id: this.log.uuid(), timestamp: this.log.timestamp, ...fields }
    this.#history.push(message.id)
    this.log.add(message)
    return message
  }
}
