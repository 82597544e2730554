/**
 * The rows for the model's calls and their results.
 *
 * A legacy log has little else of a call. A current one has an item for it, but only once it has finished, which may
 * be turns later or, if it was refused, never. So there the model's call keeps the item's place, and stands in for one
 * that is missing. The calls that a script makes have items and events with ids of their own.
 */
import type { ChatStreamEvent, HistoryItem, ToolCall } from '../../../../shared/items'
import type { ImageLocator } from '../logs/history'
import { fields, number, parseFields, string } from '../logs/json'
import type { Line } from '../logs/lines'
import type { CallLines, LoggedCall } from './call-lines'
import { imagesOf } from './content'
import { describeCall, directCall, isCall, planOf, question, scriptOf } from './model-calls'
import { handleIn, hasRun, type Result, resultOf, threw } from './results'
import { callsIn } from './script'

const polls = new Map([
  ['wait', 'cell'],
  ['write_stdin', 'session'],
])

export class Calls {
  readonly #lines: CallLines
  readonly #legacy: boolean

  constructor(lines: CallLines, legacy: boolean) {
    this.#lines = lines
    this.#legacy = legacy
  }

  /** Undefined for a line that is neither a call nor a result. */
  eventsOf(line: Line, image: ImageLocator): ChatStreamEvent[] | undefined {
    const logged = this.#lines.loggedAt(line)
    if (!logged) return undefined
    if (!isCall(logged.item)) {
      return eventsFor(this.#legacy ? this.#legacyResult(logged, image) : this.#missingItems(logged))
    }
    const entries = planOf(logged.item)
    const events = eventsFor(this.#legacy ? legacyCall(logged) : this.#keptPlaces(logged))
    return entries ? [...events, { type: 'plan', entries }] : events
  }

  /** Whether this line is a script, some of whose steps get their rows from its result. */
  showsAtResult(line: Line): boolean {
    const call = this.#lines.loggedAt(line)
    const result = call && scriptOf(call.item) !== undefined && this.#lines.resultOf(call)
    const events = result ? this.eventsOf(result.line, () => undefined) : undefined
    return events?.some((event) => event.type === 'tool_call' && event.name !== undefined) ?? false
  }

  #keptPlaces(call: LoggedCall): ToolCall[] {
    const script = scriptOf(call.item)
    const isSingle = script === undefined || script.indexOf('tools.') === script.lastIndexOf('tools.')
    // Only the model's call has a subagent's task.
    if (isSingle && call.item.name !== 'spawn_agent' && this.#lines.finishesNext(call)) return []
    if (script === undefined) return this.#awaitedCall(call)
    const steps = stepsOf(call).filter(isCommandOrEdit)
    const finished = this.#lines.finishedFor(call, steps.length)
    // An edit takes no time, so it shows only while it waits for the user.
    const shows = ({ command, kind }: ToolCall) =>
      command !== undefined || (kind === 'edit' && !this.#lines.resultOf(call))
    const running = unmatched(steps, finished).filter((step) => step === steps[0] && shows(step))
    return [
      ...running.map((step): ToolCall => ({ ...step, status: 'running', startedAt: call.at })),
      ...finished.map(({ id, name, kind, command, status, startedAt }) => ({
        id,
        name,
        kind,
        command,
        status,
        startedAt,
      })),
    ]
  }

  /** A script's first step shows while it runs, under an id that its item takes over. Later ones may never run. */
  withReplaced(item: HistoryItem, line: Line): HistoryItem {
    if (item.type !== 'event' || item.event.type !== 'tool_call') return item
    const { id, kind, command, startedAt } = item.event
    const call =
      (command !== undefined || kind === 'edit') && id.startsWith('exec-') && this.#lines.scriptAt(startedAt, line)
    const first = call ? stepsOf(call).find(isCommandOrEdit) : undefined
    return first && first.command === command ? { ...item, event: { ...item.event, replaces: first.id } } : item
  }

  #awaitedCall(call: LoggedCall): ToolCall[] {
    const described = { id: call.id, ...describeCall(directCall(call.item), () => this.#lines.folderOf(call)) }
    if (!isCommandOrEdit(described) && described.kind !== 'subagent' && described.name !== question) return []
    return [{ ...described, status: 'running', startedAt: call.at }]
  }

  #missingItems(result: LoggedCall): ToolCall[] {
    if (hasRun(result.item.output)) return []
    const call = this.#lines.callOf(result)
    if (!call) return []
    if (call.item.name === question) return [{ id: call.id, ...resultOf(result.item.output), endedAt: result.at }]
    const isScript = scriptOf(call.item) !== undefined
    const steps = isScript ? stepsOf(call, () => this.#lines.folderOf(call)) : this.#awaitedCall(call)
    const finished = this.#lines.finishedFor(call, isScript ? steps.filter(isCommandOrEdit).length : 0)
    const [step] = isScript
      ? unmatched(steps.filter(isCommandOrEdit), finished)
      : steps.filter(() => finished.every(({ id }) => id !== call.id))
    if (!step) return refusedAmong(finished, result)
    const outcome = resultOf(result.item.output, step.kind)
    // A command that was stopped still gets its item, so only one that shows already is marked.
    const isShown = step === steps.find(isCommandOrEdit) && step.command !== undefined
    if (outcome.status === 'completed' || (step.kind === 'execute' && !isShown && !threw(result.item.output))) return []
    return [{ ...step, ...outcome, endedAt: result.at }]
  }

  #legacyResult(result: LoggedCall, image: ImageLocator): ToolCall[] {
    const { output } = result.item
    const ending = { images: imagesOf(output, image), endedAt: result.at }
    // Most results are of a command that went well, and mean the same whatever the call.
    const plain = typeof output === 'string' && !output.startsWith('Script ') ? resultOf(output) : undefined
    if (plain?.exitCode === 0) return [{ id: result.id, ...plain, ...ending }]
    const call = this.#lines.callOf(result)
    if (call && scriptOf(call.item) !== undefined) {
      return this.#scriptResults(call, result).map((step, index) => (index === 0 ? { ...step, ...ending } : step))
    }
    const { kind } = call ? describeCall(directCall(call.item)) : {}
    // An event that has told how the call went knows better.
    const told = call && this.#lines.finishedFor(call).some(({ id, status }) => id === call.id && status)
    if (told) return [{ id: result.id, endedAt: result.at }, ...refusedAmong(this.#lines.finishedFor(call), result)]
    const outcome = ended({ id: result.id, kind }, resultOf(output, kind))
    return [{ ...outcome, ...ending }, ...(call ? this.#lateFailure(call, outcome) : [])]
  }

  /** Its commands share a row, since its output does not say which of them gave what. */
  #scriptResults(call: LoggedCall, result: LoggedCall): ToolCall[] {
    const outcome = resultOf(result.item.output)
    const steps = stepsOf(call)
    const finished = this.#lines.finishedFor(call)
    if (steps.length === 0 && finished.length === 0) {
      return [
        { id: call.id, name: 'exec', kind: 'execute', command: scriptOf(call.item), ...outcome, startedAt: call.at },
      ]
    }
    const others = unmatched(
      steps.filter(({ kind }) => kind !== 'execute' && kind !== 'plan'),
      finished,
    )
    const commands = legacyCall(call).map(({ id }) => ({ id, ...outcome }))
    // What a script does after this result is told by its events.
    if (handleIn(result.item.output)) return commands
    const broke = threw(result.item.output) || outcome.output?.includes('apply_patch verification failed')
    // The exit code of a command says nothing of the other steps.
    const status = broke ? 'failed' : outcome.exitCode && commands.length > 0 ? 'completed' : outcome.status
    const isAlone = commands.length + others.length === 1
    return [...commands, ...others.map((step) => ended(step, isAlone ? { ...outcome, status } : { status }))]
  }

  /** A call that had not ended when it gave its result is heard of again when the model asks after it. */
  #lateFailure(poll: LoggedCall, { status, exitCode }: Result): ToolCall[] {
    const { tool, input } = directCall(poll.item)
    const noun = polls.get(tool)
    if (status !== 'failed' || !noun) return []
    const handle = fields(input)[`${noun}_id`]
    const started = this.#lines
      .callsHandled(`${noun} ID ${number(handle) ?? string(handle)}`, poll)
      .find(({ item }) => item.name !== tool)
    return started ? legacyCall(started).map((call) => ({ ...call, status, exitCode })) : []
  }
}

function eventsFor(calls: ToolCall[]): ChatStreamEvent[] {
  return calls.map((call) => ({ type: 'tool_call', ...call }))
}

function legacyCall(call: LoggedCall): ToolCall[] {
  const start = { id: call.id, status: 'running', startedAt: call.at } as const
  const script = scriptOf(call.item)
  if (script === undefined) return [{ ...describeCall(directCall(call.item)), ...start }]
  const commands = stepsOf(call).flatMap(({ kind, command }) => (kind === 'execute' ? [command] : []))
  const command = commands.includes(undefined) ? script : commands.join('\n')
  return commands.length > 0 ? [{ name: 'exec_command', kind: 'execute', command, ...start }] : []
}

/** A command that the script computes has no text. */
function stepsOf({ id, item }: LoggedCall, folder?: () => string | undefined): ToolCall[] {
  return callsIn(scriptOf(item) ?? '').map((step, index) => {
    const described = describeCall(step, folder)
    const isComputed = described.kind === 'other' && /^(exec_command|shell(_command)?)$/.test(step.tool)
    return { id: `${id}:${index}`, ...(isComputed ? { name: step.tool, kind: 'execute' } : described) }
  })
}

function isCommandOrEdit({ kind }: ToolCall): boolean {
  return kind === 'execute' || kind === 'edit'
}

/** The steps that no finished call accounts for. */
function unmatched(steps: ToolCall[], finished: ToolCall[]): ToolCall[] {
  const sortOf = ({ command, kind }: ToolCall) => (command === undefined ? kind : 'execute')
  const left = new Set(steps)
  for (const call of finished) {
    const alike = [...left].filter((step) => sortOf(step) === sortOf(call))
    const step = alike.find(({ command }) => command === call.command) ?? alike[0]
    if (step) left.delete(step)
  }
  return [...left]
}

/** Only the result tells a call that was refused from one that was stopped while it waited for its answer. */
function refusedAmong(finished: ToolCall[], result: LoggedCall): ToolCall[] {
  if (resultOf(result.item.output).status !== 'rejected') return []
  return finished.flatMap(({ id, status }) => (status === 'cancelled' ? { id, status: 'rejected' } : []))
}

function ended(call: ToolCall, result: Result): ToolCall {
  const child = call.kind === 'subagent' ? string(parseFields(result.output ?? '')?.agent_id) : undefined
  return { ...call, ...result, ...(child && { childSessionId: child, output: undefined }) }
}
