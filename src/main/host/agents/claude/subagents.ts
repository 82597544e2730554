/** Which subagent a call started. Its result names it, but only in newer versions, and only once it has ended well. */
import { join } from 'node:path'
import type { ToolCall } from '../../../../shared/items'
import { oneLine } from '../../../../shared/printable'
import { readFields } from '../logs/files'
import { type Fields, fields, string, time } from '../logs/json'
import type { Line, Lines } from '../logs/lines'
import type { LogFile } from '../logs/store'
import { partId, pathOf } from './ids'
import { opensTurn, replyIdOf, wordsOf } from './kinds'
import { isLinked } from './links'
import { agentIdOf, firstRow, logsBelow, startOf, subagentFolder, subagentLogs, taskOf } from './subagent-logs'
import type { Tree } from './tree'

export class Subagents {
  readonly #file: LogFile
  readonly #lines: Lines
  readonly #tree: Tree
  /** Each log, with the call that the notes beside it name. */
  #logs?: { path: string; callId: unknown }[]

  constructor(file: LogFile, lines: Lines, tree: Tree) {
    this.#file = file
    this.#lines = lines
    this.#tree = tree
  }

  sessionIdOf(agentId: string): string {
    return `${pathOf(this.#file.sessionId).top}:${agentId}`
  }

  /** Without notes, a subagent is known by its prompt. `earlier` gives the blocks of the reply before this call. */
  startedBy(call: Fields, line: Line, earlier: () => Fields[]): string | undefined {
    this.#logs ??= subagentLogs(this.#file).map((path) => ({ path, callId: notesOf(path).toolUseId }))
    const noted = this.#logs.find(({ callId }) => callId === call.id)
    if (noted) return this.#sessionIdAt(noted.path)
    const prompt = string(fields(call.input).prompt)
    if (prompt === undefined) return undefined
    const twins = earlier().filter(({ input }) => fields(input).prompt === prompt).length
    const calledAt = time(line.row?.timestamp) ?? 0
    const logs = this.#logs
      .flatMap(({ path, callId }) => (callId === undefined ? { path, ...startOf(path) } : []))
      .filter(({ task, at = calledAt }) => task === taskOf(prompt) && at >= calledAt)
      .sort((a, b) => (a.at ?? 0) - (b.at ?? 0))
    const log = logs[twins]
    if (log) return this.#sessionIdAt(log.path)
    const inline = this.#inlineStarts(line).filter(({ row }) => wordsOf(row) === prompt)
    const { value: first } = inline.drop(twins).next()
    return first && partId(this.#file.sessionId, first.start)
  }

  /** The subagents that a workflow's script started, none of which has a call in the log. */
  ofWorkflow(runId: string): ToolCall[] {
    if (!/^[\w-]+$/.test(runId)) return []
    const logs = logsBelow(join(subagentFolder(this.#file), 'workflows', runId))
    return logs
      .sort((a, b) => (startOf(a).at ?? 0) - (startOf(b).at ?? 0))
      .map((path) => ({
        id: `agent:${agentIdOf(path)}`,
        name: 'Agent',
        kind: 'subagent',
        title: oneLine(string(notesOf(path).description) ?? wordsOf(firstRow(path))),
        childSessionId: this.#sessionIdAt(path),
      }))
  }

  /** The first rows of the subagents that were written into this log between a call and the next reply. */
  *#inlineStarts(call: Line): Generator<Line, undefined> {
    for (const line of this.#lines.forwards(call.end).filter(isLinked)) {
      const { row } = line
      if (this.#tree.isSubagents(line)) {
        if (row?.parentUuid === null) yield line
      } else if (opensTurn(row) || (replyIdOf(row) ?? replyIdOf(call.row)) !== replyIdOf(call.row)) return
    }
  }

  #sessionIdAt(path: string): string {
    return this.sessionIdOf(agentIdOf(path) ?? '')
  }
}

function notesOf(log: string): Fields {
  return readFields(log.replace(/jsonl$/, 'meta.json'))
}
