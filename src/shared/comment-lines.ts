/** Finds a comment's lines again after their file has changed. It goes by their neighbours, since many lines say the same. */
import type { Comment, CommentedLines, Surroundings } from './draft'

/** A file's lines by their numbers, as far as they are known. */
export type Texts = ReadonlyMap<number, string>

const neighbours = 3
const comparedCharacters = 80

export function surroundingsOf(texts: Texts, number: number, reach = neighbours): Surroundings {
  const side = (step: number) =>
    Array.from({ length: reach }, (_, index) => gist(texts.get(number + step * (index + 1))))
  return { above: side(-1).filter(Boolean), line: gist(texts.get(number)), below: side(1).filter(Boolean) }
}

/** Undefined if the first line has changed, or no line like it has kept half of its neighbours. */
export function findLines(
  texts: Texts,
  { lines, around }: Required<Pick<Comment, 'lines' | 'around'>>,
): CommentedLines | undefined {
  const places = [...texts].flatMap(([number, text]) => {
    if (gist(text) !== around.line) return []
    const here = surroundingsOf(texts, number, neighbours + 1)
    const kept = (['above', 'below'] as const).flatMap((side) => around[side].filter((one) => here[side].includes(one)))
    return { shift: number - lines.from, kept: kept.length }
  })
  const [best] = places.sort((a, b) => b.kept - a.kept || Math.abs(a.shift) - Math.abs(b.shift))
  if (!best || 2 * best.kept < around.above.length + around.below.length) return undefined
  return { ...lines, from: lines.from + best.shift, to: lines.to + best.shift }
}

function gist(text = ''): string {
  return text.trim().slice(0, comparedCharacters).toWellFormed()
}
