/** dsh rows as the taskfold and agent-instructions plugins write them. */
import { hash } from 'node:crypto'
import { RowMaker } from './rows.ts'

interface Task {
  name: string
  /** The last result of the message that began it, and of the one that ended it. */
  after: number
  through?: number
}

export class TaskfoldRows extends RowMaker {
  open: Task[] = []
  ended: Task[] = []
  contextSize = 3000

  /** Of one model call, whose input is cached up to what the last step added. */
  nextUsage(added = 1500) {
    const usage = { inputTokens: added, outputTokens: 100, cacheReadTokens: this.contextSize }
    this.contextSize += added
    return usage
  }

  say(text: string, calls = [], added?: number) {
    return this.reply({ text, calls, usage: this.nextUsage(added) })
  }

  /** One step of parallel calls. A call without a result stays pending. */
  use(...tools: [name: string, input: object, result?: string][]) {
    const calls = tools.map(([name, input]) => ({ id: this.newId(), name, input }))
    this.say('', calls)
    for (const call of calls) this.call(call)
    for (const [index, [, , text]] of tools.entries()) if (text !== undefined) this.result(calls[index].id, { text })
    if (tools.every((tool) => tool[2] !== undefined)) this.nextStep()
  }

  work(command: string) {
    this.use(['bash', { command }, `output of ${command}`])
  }

  begin(name: string, ...beside: Parameters<TaskfoldRows['use']>) {
    const names = [...this.open.map((task) => task.name), name]
    this.use(['task_begin', { name }, `Task begun: ${name} — ${names.length} open: ${names.join(', ')}.`], ...beside)
    this.open.push({ name, after: this.nodes.at(-1) })
  }

  end(tail = 'all closed. Archival queued.', ...beside: Parameters<TaskfoldRows['use']>) {
    const task = this.open.pop()
    this.use(['task_end', { name: task.name }, `Task ended: ${task.name} — ${tail}`], ...beside)
    this.ended.push({ ...task, through: this.nodes.at(-1) })
  }

  /** Folds the task that ended last. */
  fold(tokens: number, uncached = 400, account?: string) {
    const { name, after, through } = this.ended.pop()
    const span = this.nodes.slice(this.nodes.indexOf(after) + 1, this.nodes.indexOf(through) + 1)
    const summary = `# ${name}\n\n## What happened\n\n${account ?? `The work on ${name} is done.`}\n\n## Fold archive\n\n${span.length} messages.`
    const usage = {
      inputTokens: uncached,
      outputTokens: 200,
      cacheReadTokens: Math.max(0, this.contextSize - uncached),
    }
    this.contextSize -= tokens
    return this.compact(span, summary, { shadowedTokenCount: tokens, usage })
  }

  compact(span: number[], text: string, fields = {}) {
    const compactionId = this.newId()
    const [startSeq, endSeq] = [span[0], span.at(-1)]
    this.add('compaction/start', { compactionId, turn: this.turn })
    this.add('compaction/summary', {
      compactionId,
      summary: [{ type: 'text', text }],
      shadowedRange: { start: startSeq, end: endSeq },
      shadowedSeqs: span,
      shadowedTokenCount: 1000,
      ...fields,
    })
    const checkpoint = this.message('user', text, { kind: 'compact-checkpoint', compactionId })
    const { seq } = this.add('user/message', checkpoint, { surfaceOp: { op: 'replace', startSeq, endSeq } })
    this.nodes.splice(this.nodes.indexOf(startSeq), span.length, seq)
    this.add('compaction/end', { compactionId, turn: this.turn })
    return { compactionId, seq, text }
  }

  failFold(error: string) {
    const compactionId = this.newId()
    this.add('compaction/start', { compactionId, turn: this.turn })
    this.add('compaction/end', { compactionId, turn: this.turn, error })
  }

  /** A null text removes the file. */
  instruct(files: Record<string, string | null>, action = 'set', source = {}) {
    const heading =
      action === 'set'
        ? 'Instructions from: %\n'
        : 'Updated instructions from: %\n\nThis file changed after it was loaded.\n'
    const sections = Object.entries(files).map(([path, text]) =>
      text === null
        ? `Instructions removed: ${path}\n\nThey no longer apply.`
        : `${heading.replace('%', path)}\n${text}`,
    )
    const changes = Object.entries(files).map(([path, text]) => ({
      path,
      scope: path.startsWith('~') ? 'user-global\0AGENTS.md' : `.\0${path}`,
      ...(text === null ? { action: 'remove' } : { action, digest: hash('sha1', text) }),
    }))
    const text = `<system-reminder>\n${sections.join('\n\n')}\n</system-reminder>`
    return this.inject('agent-instructions', text, { form: 'instructions', changes, ...source })
  }
}
