/** Which word at the caret can be completed, and with which commands. */
import type { SlashCommand } from '../../shared/live'
import type { PromptBlock } from '../../shared/items'
import type { Message } from './message'

export interface Token {
  kind: 'command' | 'file'
  /** Where the word starts, with its sign. */
  start: number
  end: number
  query: string
}

const longestQuery = 200

export function tokenAt(text: string, caret: number): Token | undefined {
  const before = text.slice(Math.max(0, caret - longestQuery), caret)
  // Chinese has no spaces between words, so only what would make it an e-mail address or a path rules a mention out.
  const mention = /(?<![\w./@-])@(\S*)$/.exec(before)
  const command = caret <= longestQuery ? /^[/$](\S*)$/.exec(before) : null
  const match = command ?? mention
  if (!match) return undefined
  return { kind: command ? 'command' : 'file', start: caret - match[0].length, end: caret, query: match[1] ?? '' }
}

/** A name that starts with a sign of its own, such as a `$skill`, is typed as it is. */
export function invocation({ name }: SlashCommand): string {
  return name.startsWith('$') ? name : `/${name}`
}

/** The exact name first, then those that start with the query, then those that hold it. `/` finds all kinds. */
export function matchingCommands(commands: readonly SlashCommand[], typed: string): SlashCommand[] {
  const query = typed.slice(1).toLowerCase()
  const rank = (command: SlashCommand) => {
    const name = invocation(command).slice(1).toLowerCase()
    return [name === query, name.startsWith(query), name.includes(query)].indexOf(true)
  }
  return commands
    .filter((command) => rank(command) >= 0 && (typed.startsWith('/') || invocation(command).startsWith('$')))
    .sort((a, b) => rank(a) - rank(b))
}

/** Parts `cart.js:4-9` into what is looked for and its lines, also while those are half typed. */
export function splitLines(query: string): { name: string; lines: string } {
  const [typed = '', from, to] = /(?<=.)(?::|#L)(?:(\d+)(?:-L?(\d*))?)?$/.exec(query) ?? []
  return { name: query.slice(0, query.length - typed.length), lines: from ? `:${from}${to ? `-${to}` : ''}` : '' }
}

export function mentionOf(path: string): string {
  return /\s/.test(path) ? `@"${path}"` : `@${path}`
}

type Typed = Pick<Message, 'text' | 'attachments'>

/** The message with a new text. A file that was attached by a mention goes when the mention does. */
export function retyped({ text: earlier, attachments }: Typed, text: string): Typed {
  const isDeleted = (block: PromptBlock) =>
    block.type === 'file' && earlier.includes(mentionOf(block.name)) && !text.includes(mentionOf(block.name))
  return {
    text,
    attachments: attachments.some(isDeleted) ? attachments.filter((block) => !isDeleted(block)) : attachments,
  }
}
