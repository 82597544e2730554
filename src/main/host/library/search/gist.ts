/** A text's gist is a form of it in which a plain search for bytes finds all that a term's patterns would, and a little more. */
import { linkEnd, markdownMark } from '../../../../shared/text-pattern'

const marks = new RegExp(String.raw`${markdownMark.source}|\\`, 'g')
const linkEnds = new RegExp(linkEnd, 'g')

/** Texts that match in any case are equal in this form. Lowering first joins pairs such as ẞ and ß. */
export function caseless(text: string): string {
  return text.toLowerCase().toUpperCase()
}

/** In one case, without Markdown's marks and escapes, and with the links' addresses moved to the end. */
export function gistOf(texts: readonly string[]): string {
  let text = texts.join('\n')
  if (text.includes('](')) {
    const addresses = Array.from(text.matchAll(linkEnds), ([, address]) => address)
    text = [text.replace(linkEnds, ''), ...addresses].join('\n')
  }
  return caseless(`${text.replace(marks, '')}\n`)
}

/** Each is in the gist of every text that this one matches. Longest first. */
export function piecesOf(text: string): string[] {
  return caseless(text.replace(marks, ''))
    .split(/[\]()]/)
    .sort((a, b) => b.length - a.length)
}
