/** Highlights code off the UI thread, loading each grammar when it is first needed. */
import { createCssVariablesTheme, createHighlighterCoreSync } from 'shiki/core'
import { createJavaScriptRegexEngine } from 'shiki/engine/javascript'
import { bundledLanguages } from 'shiki/langs'

export interface Request {
  id: number
  code: string
  language: string
}

export type Token = [text: string, color: string | undefined]

export interface Response {
  id: number
  /** Absent for a language that is not known. */
  lines?: Token[][]
}

/** A grammar's first line also compiles its patterns, which on a busy machine outlasts the default time limit. */
const limits = { tokenizeMaxLineLength: 1000, tokenizeTimeLimit: 10_000 }

const theme = createCssVariablesTheme()
const highlighter = createHighlighterCoreSync({
  themes: [theme],
  langs: [],
  engine: createJavaScriptRegexEngine({ forgiving: true }),
})
const grammars = new Map(Object.entries(bundledLanguages))

async function tokenize({ code, language }: Request): Promise<Token[][] | undefined> {
  const grammar = grammars.get(language)
  if (!grammar) return undefined
  if (!highlighter.getLoadedLanguages().includes(language)) await highlighter.loadLanguage(grammar)
  return highlighter
    .codeToTokensBase(code, { lang: language, theme, ...limits })
    .map((line) => line.map(({ content, color }): Token => [content, color]))
}

addEventListener('message', ({ data: request }: MessageEvent<Request>) => {
  const respond = (lines?: Token[][]) => postMessage({ id: request.id, lines } satisfies Response)
  tokenize(request).then(respond, () => respond())
})
