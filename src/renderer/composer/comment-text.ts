/**
 * Comments as the agent reads them, after the typed text. The wording is for a model, so it is the same in any language.
 * A message that comes back, or is recalled from a log, has its comments again.
 */
import type { Comment, CommentedLines } from '../../shared/draft'

const onReply = 'your reply'
const beforeChange = ' (lines before the change)'
const nextComment = /(?:^|\n\n)(?=Comment on .+\n>)/
const commentParts = /^Comment on (.+)\n(>.*(?:\n>.*)*)(?:\n\n([^]*))?$/

export function withComments(text: string, comments: readonly Comment[]): string {
  return [text, ...comments.map(written)].filter(Boolean).join('\n\n')
}

/** A text stays whole unless its parts would be sent as exactly that text again. */
export function splitComments(whole: string): { text: string; comments: Comment[] } {
  const [text = '', ...parts] = `\n\n${whole}`.split(nextComment)
  const split = { text: text.slice(2), comments: parts.flatMap((part) => parsed(part) ?? []) }
  return withComments(split.text, split.comments) === whole ? split : { text: whole, comments: [] }
}

/** `cart.js:4`, or `cart.js:4-9`. */
export function placeOf({ path, from, to }: CommentedLines): string {
  return `${path}:${from}${to === from ? '' : `-${to}`}`
}

function written({ lines, quote, text }: Comment): string {
  const place = lines ? placeOf(lines) + (lines.side === 'old' ? beforeChange : '') : onReply
  const quoted = quote.split('\n').map((line) => `> ${line}`.trimEnd())
  return [`Comment on ${place}`, ...quoted, '', text.trimEnd()].join('\n').trimEnd()
}

function parsed(part: string): Comment | undefined {
  const [, place, quoted = '', text = ''] = commentParts.exec(part) ?? []
  if (place === undefined) return undefined
  const comment = { id: crypto.randomUUID(), quote: quoted.replaceAll(/^> ?/gm, ''), text }
  const [, path, from, to = from, old] = /^(.+):([1-9]\d{0,8})(?:-([1-9]\d{0,8}))?( \(.+\))?$/.exec(place) ?? []
  if (path === undefined) return comment
  return { ...comment, lines: { path, side: old ? 'old' : 'new', from: Number(from), to: Number(to) } }
}
