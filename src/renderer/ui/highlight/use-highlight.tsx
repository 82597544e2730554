import { type ReactNode, type RefObject, useEffect, useState } from 'react'
import type { Request, Response, Token } from './worker'

/** Long enough that a block which is streaming, or only scrolling past, is not highlighted over and over. */
export const settleMs = 60

let worker: Worker | undefined
let lastId = 0
const waiting = new Map<number, (lines?: Token[][]) => void>()

export function highlight(code: string, language: string): Promise<Token[][] | undefined> {
  if (!worker) {
    worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' })
    worker.addEventListener('message', ({ data }: MessageEvent<Response>) => {
      waiting.get(data.id)?.(data.lines)
      waiting.delete(data.id)
    })
  }
  const id = ++lastId
  worker.postMessage({ id, code, language } satisfies Request)
  return new Promise((resolve) => waiting.set(id, resolve))
}

/** A file's extension, or all of a name such as `Makefile`. */
export function languageOf(path: string): string {
  return (
    path
      .split(/[./\\]/)
      .at(-1)
      ?.toLowerCase() ?? ''
  )
}

/**
 * Colours code once its element is on screen. Gives a function that draws one line: in colour where the
 * highlighter has seen that very line, and plain until then, so the text itself never lags.
 */
export function useHighlight(
  element: RefObject<Element | null>,
  code: string,
  language: string | undefined,
): (line: string, index: number) => ReactNode {
  const [lines, setLines] = useState<Token[][]>()
  useEffect(() => {
    if (!language || !element.current) return undefined
    let current = true
    let timer: ReturnType<typeof setTimeout> | undefined
    const observer = new IntersectionObserver((entries) => {
      clearTimeout(timer)
      if (!entries.at(-1)?.isIntersecting) return
      timer = setTimeout(() => {
        observer.disconnect()
        void highlight(code, language.toLowerCase()).then((tokens) => current && setLines(tokens))
      }, settleMs)
    })
    observer.observe(element.current)
    return () => {
      current = false
      clearTimeout(timer)
      observer.disconnect()
    }
  }, [element, code, language])
  return (line, index) => {
    const tokens = lines?.[index]
    if (tokens?.map(([text]) => text).join('') !== line) return line
    return tokens.map(([text, color], position) => (
      <span key={position} style={{ color }}>
        {text}
      </span>
    ))
  }
}
