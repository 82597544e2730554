/** Follows the tool calls of one session through their updates, which bring a few fields at a time. */
import type * as acp from '@agentclientprotocol/sdk/unstable'
import type { ChatStreamEvent, FileDiff, ToolCall, ToolStatus } from '../../../shared/items'
import { known } from '../../../shared/rows'
import type { Agent } from '../agents/agent'
import { fields, number, otherArguments, records, string, strings } from '../agents/logs/json'
import { imagesOf, plainText } from './content'

type CallEvent = ToolCall & { type: 'tool_call' }

interface Tracked extends Pick<ToolCall, 'name' | 'kind' | 'status' | 'approval' | 'title' | 'command'> {
  /** Its command has not exited. */
  terminal?: boolean
  /** The agent's own definition has said what the call does. */
  described?: boolean
  /** Its input gave the diffs, as the log does. */
  diffed?: boolean
  /** The user stopped the turn, so a failure is no fault of the call's. */
  stopped?: boolean
}

export class ToolCalls {
  readonly #agent: Agent
  readonly #now: () => number | undefined
  /** Calls that have not ended, or whose command still runs. */
  readonly #open = new Map<string, Tracked>()

  constructor(agent: Agent, now: () => number | undefined) {
    this.#agent = agent
    this.#now = now
  }

  /** Commands and subagents that run on, whether or not a turn does. */
  running(): string[] {
    return [...this.#open.values()].filter(outlivesTurn).map(({ command, title }) => command ?? title ?? '')
  }

  /** Takes fields that are in Rejoin's terms already. */
  note(call: ToolCall): CallEvent {
    const { name, kind, status, approval, title, command } = call
    const tracked = Object.assign(this.#tracked(call.id), known({ name, kind, status, approval, title, command }))
    const ended = status !== undefined && !isUnfinished(status)
    // Without a status, this is late news of a call that has ended.
    if (!tracked.status || !(isUnfinished(tracked.status) || outlivesTurn(tracked))) this.#open.delete(call.id)
    return { type: 'tool_call', ...known({ ...call, endedAt: ended ? this.#now() : undefined }) }
  }

  update(update: acp.ToolCallUpdate, isFirst: boolean): [CallEvent, ...ChatStreamEvent[]] {
    const id = update.toolCallId
    const tracked = this.#tracked(id)
    // Adapters run commands themselves, and report on them in `_meta`.
    const { terminal_info: opened, terminal_output: output, terminal_exit: exit } = fields(update._meta)
    if (opened || exit) tracked.terminal = !exit
    const text = string(fields(output).data)
    const call = this.note({
      id,
      ...this.#describe(update, tracked),
      ...resultOf(update, tracked),
      ...known(this.#agent.describeResult?.(update) ?? {}),
      status: update.status ? statusOf(update.status, tracked) : isFirst ? 'pending' : undefined,
      exitCode: number(fields(exit ?? update.rawOutput).exit_code),
      startedAt: isFirst ? this.#now() : undefined,
    })

    return text ? [call, { type: 'tool_output_delta', id, text }] : [call]
  }

  answered(id: string, allowed: boolean): CallEvent {
    if (!allowed) return this.note({ id, approval: 'rejected' })
    // The time that the user took to answer is not the command's.
    return this.note({ id, approval: 'allowed', status: 'running', startedAt: this.#now() })
  }

  interrupt(): void {
    for (const call of this.#open.values()) call.stopped = true
  }

  /** Ends the calls that the turn has left unfinished. With `all`, also those that could have run on. */
  abandon(all: boolean): ChatStreamEvent[] {
    return [...this.#open].flatMap(([id, call]) => {
      if (!all && outlivesTurn(call)) return []
      call.terminal = false
      if (isUnfinished(call.status))
        return this.note({ id, status: call.approval === 'rejected' ? 'rejected' : 'cancelled' })
      this.#open.delete(id)
      return []
    })
  }

  #tracked(id: string): Tracked {
    const tracked = this.#open.get(id) ?? {}
    this.#open.set(id, tracked)
    return tracked
  }

  #describe(update: acp.ToolCallUpdate, tracked: Tracked): Omit<ToolCall, 'id'> {
    const name = update.name ?? tracked.name
    const input = fields(update.rawInput)
    const isNews = Object.keys(input).length > 0 || !tracked.described
    const described = name && isNews ? this.#agent.describeCall?.(name, input) : undefined
    if (described) Object.assign(tracked, { described: true, diffed: described.diffs?.some(({ oldText }) => oldText) })
    if (tracked.described) return { name, ...described }

    const kind = update.kind === 'switch_mode' ? 'plan' : (update.kind ?? tracked.kind)
    const command = string(input.command) ?? (strings(input.command).join(' ') || undefined)
    const prose = kind === 'plan' ? string(input.plan) : undefined
    const paths = update.locations?.length ? update.locations.map(({ path }) => path) : undefined
    // The window words a command, and a read or an edit of files, by itself.
    const repeats = update.title === (command ?? tracked.command) || (paths && (kind === 'read' || kind === 'edit'))
    const title = repeats ? undefined : (update.title ?? undefined)
    const shown = command ? ['command', 'cwd'] : prose ? ['plan'] : []
    return { name, kind, title, command, prose, paths, input: otherArguments(input, shown) }
  }
}

function isUnfinished(status: ToolStatus | undefined): boolean {
  return status === undefined || status === 'pending' || status === 'running'
}

function outlivesTurn({ kind, status, terminal, approval }: Tracked): boolean {
  if (approval === 'asked' || approval === 'rejected') return false
  return terminal ? status === 'running' || status === 'completed' : kind === 'subagent' && status === 'running'
}

function statusOf(status: acp.ToolCallStatus, { approval, stopped }: Tracked): ToolStatus {
  if (status === 'in_progress') return 'running'
  if (status === 'pending') return status
  if (approval === 'rejected') return 'rejected'
  return status === 'failed' && (stopped || approval === 'asked') ? 'cancelled' : status
}

function resultOf(
  update: acp.ToolCallUpdate,
  tracked: Tracked,
): Pick<ToolCall, 'output' | 'images' | 'diffs' | 'prose'> {
  const content = update.content ?? []
  const blocks = content.flatMap((part) => (part.type === 'content' ? part.content : []))
  const diffs = content.flatMap((part) => (part.type === 'diff' ? toDiff(part) : []))
  const images = imagesOf(blocks)
  const ended = update.status === 'completed' || update.status === 'failed'
  const isPlan = !ended && (update.kind === 'switch_mode' || tracked.kind === 'plan')
  // Until a described call ends, its content only repeats its input.
  const text = (ended || isPlan || !tracked.described) && plainText(blocks)
  const raw = typeof update.rawOutput === 'string' ? update.rawOutput : undefined
  return known({
    prose: (isPlan && text) || undefined,
    output: isPlan ? undefined : raw || (text ? unfenced(text) : (raw ?? structuredOutput(update.rawOutput))),
    images: images.length > 0 ? images : undefined,
    diffs: diffs.length > 0 && !tracked.diffed ? diffs : undefined,
  })
}

/** The result of an MCP tool. */
function structuredOutput(rawOutput: unknown): string | undefined {
  const { result, error } = fields(rawOutput)
  const texts = strings(records(fields(result).content).map(({ text }) => text))
  return string(fields(error).message) ?? (texts.join('\n') || undefined)
}

function toDiff({ path, oldText, newText, _meta }: acp.Diff): FileDiff {
  return { path, oldText: oldText ?? null, newText: _meta?.kind === 'delete' ? null : newText }
}

/** Adapters fence output for clients that show it as Markdown. */
function unfenced(text: string): string {
  const [opening, fence = ''] = /^(`{3,})\w*\n/.exec(text) ?? []
  return opening && text.endsWith(`\n${fence}`) ? text.slice(opening.length, -fence.length - 1) : text
}
