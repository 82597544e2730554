/**
 * The task stack of the taskfold plugin, which adds no rows of its own: a call's result text says what became of it.
 *
 * An ended task folds at a step boundary or turn end after the next assistant message. It is listed as folding until a
 * summary covers it, or until the log shows that none is coming, since the plugin gives up without writing anything.
 */
import type { TaskStack } from '../../../../shared/inspector/facts'
import { type Fields, fields, list, records, string } from '../logs/json'
import { textIn } from './content'

interface Task {
  name: string
  /** The assistant message that began it. */
  begunAt: number
}

interface EndedTask extends Task {
  /** The result that ended it. */
  endedAt: number
  /** `due` once an assistant message has followed, and `overdue` once that turn is over. */
  stage: 'waiting' | 'due' | 'failed' | 'overdue'
}

const markKinds = new Map<unknown, 'begin' | 'end'>([
  ['task_begin', 'begin'],
  ['task_end', 'end'],
  ['task_fold', 'end'],
])
const outcome = /^Task (begun|ended|folded): ([^]*?)(?: —|$)([^]*)/
const neverFolds = /Closed below the fold floor|task closed without folding/

export class TaskMarks {
  readonly #open: Task[] = []
  readonly #calls = new Map<unknown, { kind: 'begin' | 'end'; seq: number }>()
  #ended: EndedTask[] = []

  take(seq: number, { type, surfaceOp }: Fields, data: Fields): void {
    if (surfaceOp !== undefined && surfaceOp !== 'append') return
    const message = fields(data.message)
    switch (type) {
      case 'assistant/message':
        this.#ended = this.#ended.filter(({ stage }) => stage !== 'overdue')
        this.#move('waiting', 'due')
        for (const block of records(message.content)) {
          const kind = block.type === 'tool-call' && markKinds.get(block.name)
          if (kind) this.#calls.set(block.id, { kind, seq })
        }
        break
      case 'tool/result':
        this.#takeResult(seq, message)
        break
      case 'compaction/summary': {
        const shadowed = new Set(list(data.shadowedSeqs))
        this.#ended = this.#ended.filter(({ begunAt, endedAt }) => !shadowed.has(begunAt) && !shadowed.has(endedAt))
        break
      }
      case 'compaction/end':
        if (data.error !== undefined) this.#move('due', 'failed')
        break
      case 'turn/end':
        this.#calls.clear()
        this.#ended = this.#ended.filter(({ stage }) => stage !== 'failed')
        this.#move('due', 'overdue')
    }
  }

  stack(): TaskStack {
    const count = (kind: string) => [...this.#calls.values()].filter((call) => call.kind === kind).length
    return {
      open: this.#open.map(({ name }) => name),
      folding: this.#ended.map(({ name }) => name),
      pending: { begin: count('begin'), end: count('end') },
    }
  }

  #takeResult(seq: number, message: Fields): void {
    const id = string(message.toolCallId) ?? fields(message.source).callId
    const call = this.#calls.get(id)
    if (!call) return
    this.#calls.delete(id)
    const [, verb, rawName = '', rest = ''] = outcome.exec(textIn(message.content)) ?? []
    const name = rawName.replaceAll(/\s+/g, ' ').trim()
    if (!name || (verb === 'begun') !== (call.kind === 'begin')) return
    if (verb === 'begun') {
      this.#open.push({ name, begunAt: call.seq })
      return
    }
    const index = this.#open.findLastIndex((task) => task.name === name)
    const [task] = index < 0 ? [] : this.#open.splice(index, 1)
    // Early versions say "folded", having made the fold within the call.
    if (task && verb === 'ended' && !neverFolds.test(rest))
      this.#ended.push({ ...task, endedAt: seq, stage: 'waiting' })
  }

  #move(from: EndedTask['stage'], to: EndedTask['stage']): void {
    for (const task of this.#ended) if (task.stage === from) task.stage = to
  }
}
