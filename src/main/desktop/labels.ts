/** Untrusted text, made fit for menus, notifications and file names. */
import { printableLine } from '../../shared/printable'

const wide = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}\u3000-\u303f\uff01-\uff60]/u

/** One line of at most `columns`, where a CJK character takes two. It is never cut inside a character. */
export function plainLine(text: string, columns: number): string {
  const line = printableLine(text.slice(0, columns * 20).toWellFormed())
  let used = 0
  for (const { segment, index } of new Intl.Segmenter().segment(line)) {
    used += wide.test(segment) ? 2 : 1
    if (used > columns) return `${line.slice(0, index).trimEnd()}…`
  }
  return line
}

/** On every platform a single `&` marks an access key and is not shown. */
export function menuLabel(text: string): string {
  return text.replaceAll('&', '&&')
}

export function fileName(title: string): string {
  return plainLine(title.replaceAll(/[<>:"/\\|?*]/g, ' '), 60).replaceAll(/^[. ]+|[.… ]+$/g, '')
}
