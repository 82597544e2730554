/** The line that a result quotes. */
import type { Snippet } from '../../../../shared/search'

const contextCharacters = { before: 40, after: 120 }
/** Words are close when the others lie on the longest one's line, within this many characters of it and their own length. */
const closeCharacters = 60

export function snippetOf(text: string, pattern: RegExp): Snippet | undefined {
  const found = pattern.exec(text)
  return found ? around(text, found.index, found[0].length) : undefined
}

/** The first place where all the patterns match close together. Its `match` is the earliest of them. */
export function closeSnippet(text: string, patterns: readonly RegExp[], othersLength: number): Snippet | undefined {
  const [lead, ...others] = patterns
  if (!lead || !patterns.every((pattern) => pattern.test(text))) return undefined
  const reach = closeCharacters + othersLength
  for (const { index, 0: word } of text.matchAll(new RegExp(lead, 'giu'))) {
    const before = text.slice(Math.max(0, index - reach), index)
    const from = index - before.length + before.lastIndexOf('\n') + 1
    const [after = ''] = text.slice(index + word.length, index + word.length + reach).split('\n', 1)
    const near = text.slice(from, index) + word + after
    if (!others.every((pattern) => pattern.test(near))) continue
    const spans = others
      .flatMap((pattern) => Array.of(pattern.exec(near)).filter((found) => found !== null))
      .map((found) => ({ start: from + found.index, length: found[0].length }))
      .concat({ start: index, length: word.length })
    const first = spans.reduce((a, b) => (b.start < a.start ? b : a))
    return around(text, first.start, first.length, Math.max(...spans.map(({ start, length }) => start + length)))
  }
  return undefined
}

/** It reaches to `until` at least, and the further that is, the less it shows before the match. */
function around(text: string, start: number, length: number, until = start + length): Snippet {
  const end = start + length
  const from = Math.max(0, start - Math.max(contextCharacters.before - (until - end), contextCharacters.before / 2))
  const to = Math.max(end + contextCharacters.after, until)
  return {
    before: (from > 0 ? '…' : '') + fromWordStart(flattened(text.slice(from, start)), from > 0),
    match: text.slice(start, end),
    after: flattened(text.slice(end, to)).trimEnd() + (to < text.length ? '…' : ''),
  }
}

/** Leaves out the rest of a word that was cut, unless words are not spaced. */
function fromWordStart(text: string, cut: boolean): string {
  return (cut ? text.replace(/^[!-~]{1,16} /, '') : text).trimStart()
}

/** Also drops half of a character that the cut has split. */
function flattened(text: string): string {
  const line = text.replaceAll(/\s{2,}|[^\S ]/g, ' ')
  return line.isWellFormed() ? line : line.replaceAll(/\p{Surrogate}/gu, '')
}
