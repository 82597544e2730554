/**
 * Matches the prompts that Rejoin sent to those in the log. ACP gives a prompt no id, so it is known by its words, or
 * else by a reply that both the log and the wire have. This is the only place that makes that guess.
 */
import { commandOf, type Outgoing } from '../../../shared/live'
import type { NamedPrompt } from '../../../shared/ipc/chat'
import { type PromptBlock, textOf } from '../../../shared/items'
import { type Row, type RowId, rowId, type UserRow } from '../../../shared/rows'

export interface Match {
  /** An agent can log the steers that it takes at once as one prompt. */
  sent: Outgoing[]
  logged: UserRow
}

interface Unclaimed {
  logged: UserRow
  replies: RowId[]
  compacted?: boolean
}

export class Prompts {
  /** Sent and not yet seen in the log, oldest first. */
  readonly #awaited = new Map<string, Outgoing>()
  /** Logged, and not known to be Rejoin's. */
  #unclaimed: Unclaimed[] = []
  #latest?: Unclaimed

  get awaited(): Outgoing[] {
    return [...this.#awaited.values()]
  }

  /** A command that ran without the model adds nothing to the conversation. Changing the model is logged as one. */
  get hasForeignTurn(): boolean {
    return this.#unclaimed.some(
      ({ logged, replies, compacted }) => compacted || replies.length > 0 || !commandOf(textOf(logged.blocks)),
    )
  }

  expect(message: Outgoing): void {
    this.#awaited.set(message.id, message)
  }

  /** Whether it was still awaited. */
  forget(id: string): boolean {
    return this.#awaited.delete(id)
  }

  /** Takes the log's own rows in order, without those of subagents. */
  read(row: Row): Match | undefined {
    if (row.type !== 'user') {
      if (isReply(row)) this.#latest?.replies.push(rowId(row))
      if (row.type === 'compaction' && this.#latest) this.#latest.compacted = true
      return undefined
    }
    const sent = loggedAs(row, this.awaited)
    this.#latest = sent.length > 0 ? undefined : { logged: row, replies: [] }
    if (this.#latest) this.#unclaimed.push(this.#latest)
    return this.#match(sent, row)
  }

  /** A prompt with a reply that came over the wire is Rejoin's, however the agent has reworded it. */
  claimByReplies(isLive: (id: RowId) => boolean): Match[] {
    const own = this.#unclaimed.filter(({ replies }) => replies.some(isLive))
    this.#unclaimed = this.#unclaimed.filter((turn) => !own.includes(turn))
    return own.flatMap(({ logged }) => this.#match(this.awaited.slice(0, 1), logged) ?? [])
  }

  #match(sent: Outgoing[], logged: UserRow): Match | undefined {
    for (const { id } of sent) this.forget(id)
    return sent.length > 0 ? { sent, logged } : undefined
  }
}

export function isReply({ type }: Row): boolean {
  return type === 'message' || type === 'thought' || type === 'tool_call'
}

/** Those of the messages that the log's prompts do not account for. */
export function unlogged(messages: Outgoing[], prompts: readonly UserRow[]): Outgoing[] {
  return prompts.reduce((rest, prompt) => {
    const found = loggedAs(
      prompt,
      rest.filter(({ at }) => at <= (prompt.at ?? 0)),
    )
    return rest.filter((message) => !found.includes(message))
  }, messages)
}

/** The earliest run of the messages that the prompt stands for. */
function loggedAs(prompt: UserRow, messages: Outgoing[]): Outgoing[] {
  const isSame = (run: Outgoing[]) =>
    (run.length === 1 || !run.some(({ blocks }) => commandOf(textOf(blocks)))) &&
    isSamePrompt(
      run.flatMap(({ blocks }) => blocks),
      prompt.blocks,
    )
  // A message with attachments can pass for a prompt that holds more, so longer runs are tried first.
  const runs = messages.flatMap((_, start) =>
    messages.slice(start).map((_, more) => messages.slice(start, messages.length - more)),
  )
  return runs.find(isSame) ?? []
}

/** The id under which a replay has a prompt of the window's. */
export function findPrompt(
  { id, text, repeats }: NamedPrompt,
  replayed: Map<string, PromptBlock[]>,
): string | undefined {
  if (replayed.has(id)) return id
  return [...replayed].filter(([, blocks]) => isSamePrompt([{ type: 'text', text }], blocks)).at(-1 - repeats)?.[0]
}

/** An agent may write attachments into the text, and spell out a command's arguments in its own way. */
function isSamePrompt(sent: readonly PromptBlock[], logged: readonly PromptBlock[]): boolean {
  const [ours = '', theirs = ''] = [sent, logged].map((blocks) => textOf(blocks).replaceAll(/\s+/g, ' ').trim())
  const attachments = sent.filter(({ type }) => type !== 'text')
  const isLogged = (block: PromptBlock) =>
    logged.some(({ type }) => type === block.type) || (block.type === 'file' && theirs.includes(block.name))
  if (ours === theirs) return ours !== '' || attachments.every(isLogged)
  if (commandOf(ours)) return commandOf(ours) === commandOf(theirs) && lettersOf(theirs).includes(lettersOf(ours))
  return attachments.length > 0 && attachments.every(isLogged) && theirs.includes(ours)
}

function lettersOf(text: string): string {
  return text.replaceAll(/[^\p{L}\p{N}]/gu, '')
}
