/**
 * A session that is added to a message is a file block whose address is the session's link. So a draft holds only the
 * reference, and whatever shows a file shows it. Its brief is added on sending, and goes to the agent as text,
 * which every agent takes. Whatever reads a prompt back turns that text into the block again.
 */
import type { FileBlock, PromptBlock } from './items'
import { parseLink, scheme, sessionLink } from './links'
import { oneLine } from './printable'
import { type SessionRef, thisMachine } from './session'

const longestName = 60
const tag = 'session-brief'
const wrappedBrief = new RegExp(
  `\\n{0,2}<${tag} title="([^"\\n]*)" link="(${scheme}:[^"\\s]+)">\\n([^]*?)(?:\\n</${tag}>|$)`,
  'g',
)

/** Names a brief among a session's injected context. */
export const briefProducer = tag

/** In characters. */
export const longestBrief = 20_000

/** The name goes between quotes, in a mention and in the brief's tag. */
export function sessionBlock(ref: SessionRef, title: string): FileBlock {
  const name = oneLine(title.slice(0, 1000).replaceAll(/["@]/g, ' '), longestName) || ref.sessionId.slice(0, 8)
  return { type: 'file', name, uri: sessionLink(ref) }
}

/** Undefined for any other block. */
export function mentionedSession(block: PromptBlock): SessionRef | undefined {
  const linked = block.type === 'file' && block.uri?.startsWith(`${scheme}:`) ? parseLink(block.uri) : undefined
  return linked?.agent === undefined ? undefined : { machine: thisMachine, ...linked, agent: linked.agent }
}

export function withoutBrief(block: PromptBlock): PromptBlock {
  return block.type === 'file' && block.brief !== undefined ? { type: 'file', name: block.name, uri: block.uri } : block
}

/** It starts a paragraph of its own, since some agents join a prompt's blocks with nothing between them. */
export function briefText({ name, uri, brief = '' }: FileBlock): string {
  return `\n\n<${tag} title="${name}" link="${uri}">\n${brief}\n</${tag}>`
}

/** A logged text as the user's own words, and the sessions that went with them. */
export function splitBriefs(text: string): { words: string; sessions: FileBlock[] } {
  const sessions: FileBlock[] = []
  if (!text.includes(`</${tag}>`)) return { words: text, sessions }
  const words = text.replaceAll(wrappedBrief, (_, name: string, uri: string, brief: string) => {
    sessions.push({ type: 'file', name, uri, brief })
    return ''
  })
  return { words: sessions.length > 0 ? words.trimEnd() : words, sessions }
}

/** For a title that an agent has taken from a prompt, wherever it cut that off. Empty if it is all brief. */
export function titleWithoutBrief(title: string): string {
  if (!title.includes('<')) return title
  const start = title.indexOf(`<${tag} `)
  if (start >= 0) return title.slice(0, start).trimEnd()
  if (title.includes(`</${tag}>`)) return ''
  const [end, begun] = /\s(<[a-z-]*)(?:…|\.{3})?$/.exec(title) ?? []
  return end && begun && `<${tag}`.startsWith(begun) ? title.slice(0, -end.length).trimEnd() : title
}

/** Text of a session's, made unable to end its brief, or to have an agent attach the file that it names after an `@`. */
export function inertInBrief(text: string): string {
  return text.replaceAll(new RegExp(`<(?=/?${tag})`, 'g'), '<\\').replaceAll(/(?<![\w/\\])@(?=\S)/g, '\\@')
}
