import { useEffect, useState } from 'react'
import type { HunkLine } from '../../shared/git'
import { highlight, languageOf, settleMs } from '../ui/highlight/use-highlight'
import type { Token } from '../ui/highlight/worker'
import { shownText } from './line-text'
import type { Line } from './rows'

type Colours = (Token[] | undefined)[]

const started = new WeakMap<HunkLine[], Promise<Colours>>()
const finished = new WeakMap<HunkLine[], Colours>()

/** A line's colours, once it has been on screen for a moment. */
export function useTokens({ block, at, text }: Line, path: string): Token[] | undefined {
  const [last, setLast] = useState<{ text: string; tokens?: Token[] }>()
  const known = finished.get(block)?.[at]
  useEffect(() => {
    let current = true
    const show = (colours: Colours) => current && setLast({ text, tokens: colours[at] })
    const timer = setTimeout(() => void colour(block, path).then(show), started.has(block) ? 0 : settleMs)
    return () => {
      current = false
      clearTimeout(timer)
    }
  }, [block, at, text, path])
  // When the file changes elsewhere, the line keeps its colours until the new ones are there.
  return known ?? (last?.text === text ? last.tokens : undefined)
}

function colour(block: HunkLine[], path: string): Promise<Colours> {
  const work = started.get(block) ?? colourSides(block, languageOf(path))
  started.set(block, work)
  return work
}

/** Each side is code of its own. Mixed, a changed quote or bracket would throw the rest off. */
async function colourSides(block: HunkLine[], language: string): Promise<Colours> {
  const side = async (lines: HunkLine[]) =>
    (await highlight(lines.map((line) => shownText(line)).join('\n'), language))?.values()
  const [before, after] = await Promise.all([
    block.some(({ kind }) => kind === 'removed') ? side(block.filter(({ kind }) => kind !== 'added')) : undefined,
    side(block.filter(({ kind }) => kind !== 'removed')),
  ])
  const colours = block.map(({ kind }) => {
    const old = kind === 'added' ? undefined : before?.next().value
    return kind === 'removed' ? old : after?.next().value
  })
  finished.set(block, colours)
  return colours
}
