/**
 * Reads one of Rejoin's JSON files as a person may have typed it: with comments, trailing commas or a byte order mark.
 * A wrong value costs only the entry that holds it. Wrong syntax costs the file, since what was meant is a guess.
 */
import { readFileSync } from 'node:fs'
import { basename } from 'node:path'
import { getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser'
import type { z } from 'zod'
import { messageOf, type Problem } from '../../shared/problem'
import { editJson } from './edit-json'
import { type Entries, isEntries, nodeAt, type Place } from './json-tree'

/** Raise it when a stored shape changes in a way that defaults cannot cover. */
export const formatVersion = 1

export interface Reading<T> {
  value: T
  /** Empty for a missing file, and absent for one that Rejoin does not understand well enough to change. */
  text?: string
  /** The entries that are left out of `value`. */
  dropped: Place[]
  /** Why part or all of the file is not used. */
  problem?: Problem
}

/** Turns an older shape into today's, and gives back the same object if there is none. */
export type Upgrade = (content: Entries) => Entries

const mistakesShown = 10

/** `schema` has to accept an empty object, which stands for a missing file. */
export function readStored<T>(path: string, schema: z.ZodType<T>, upgrade?: Upgrade): Reading<T> {
  const nothing = (rest: Partial<Reading<T>>) => ({ value: schema.parse({}), dropped: [], ...rest })
  let text: string
  try {
    text = new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path))
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException
    if (code === 'ENOENT') return nothing({ text: '' })
    if (code === 'ERR_ENCODING_INVALID_ENCODED_DATA')
      return nothing({ problem: { key: 'desktop.storage.encoding', values: { path } } })
    return nothing({ problem: { key: 'desktop.storage.unreadable', values: { path }, detail: messageOf(error) } })
  }

  const parsed = parse(text)
  if ('cause' in parsed) {
    const values = { path, line: lineAt(text, parsed.offset) }
    return nothing({ problem: { key: 'desktop.storage.syntax', values, detail: parsed.cause } })
  }
  const content = upgrade?.(parsed.content) ?? parsed.content
  // The file itself follows with the next save, which starts from this text.
  if (content !== parsed.content) text = editJson(text, parsed.content, content, [])
  const { version = formatVersion, ...fields } = content
  const { value, mistakes } = salvage(fields, schema)
  const dropped = mistakes.map(({ entry }) => entry)
  if (Number(version) === formatVersion) return { value, text, dropped, problem: describe(mistakes, path, text) }
  const values = { path, found: JSON.stringify(version), known: formatVersion }
  return { value, dropped, problem: { key: 'desktop.storage.version', values } }
}

function parse(text: string): { content: Entries } | { offset: number; cause: string } {
  try {
    // Most files are as Rejoin wrote them, and a draft can hold megabytes of images.
    const content: unknown = JSON.parse(text)
    if (isEntries(content)) return { content }
  } catch {
    // The slower parser takes more, and tells where it stops.
  }
  const errors: ParseError[] = []
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true })
  const [first] = errors
  if (first) return { offset: first.offset, cause: printParseErrorCode(first.error).replaceAll(/\B[A-Z]/g, spaced) }
  if (tree && tree.type !== 'object') return { offset: tree.offset, cause: 'Object expected' }
  return { content: tree ? (getNodeValue(tree) as Entries) : {} }
}

function spaced(capital: string): string {
  return ` ${capital.toLowerCase()}`
}

interface Mistake {
  at: Place
  /** What it costs: a field of the file, one entry of a collection, or an unknown key. */
  entry: Place
  message: string
}

function salvage<T>(fields: Entries, schema: z.ZodType<T>): { value: T; mistakes: Mistake[] } {
  const parsed = schema.safeParse(fields)
  if (parsed.success) return { value: parsed.data, mistakes: [] }
  const mistakes = parsed.error.issues.flatMap((issue): Mistake[] => {
    const at = issue.path as Place
    if (issue.code !== 'unrecognized_keys') return [{ at, entry: at.slice(0, 2), message: issue.message }]
    return issue.keys.map((key) => ({ at: [...at, key], entry: [...at, key], message: 'Unknown name' }))
  })
  const dropped = mistakes.map(({ entry }) => entry)
  // What is left can be wrong in turn, such as a draft without its text. Then the whole field goes.
  const rest = schema.safeParse(without(fields, dropped))
  if (rest.success) return { value: rest.data, mistakes }
  const lost = new Set(rest.error.issues.map(({ path }) => path[0]))
  for (const mistake of mistakes) if (lost.has(mistake.at[0])) mistake.entry = mistake.at.slice(0, 1)
  return {
    value: schema.parse(
      without(
        fields,
        mistakes.map(({ entry }) => entry),
      ),
    ),
    mistakes,
  }
}

function without(value: unknown, places: Place[]): unknown {
  if (places.length === 0 || typeof value !== 'object' || value === null) return value
  const kept = Object.entries(value).flatMap(([key, inner]): [string, unknown][] => {
    const below = places.filter(([first]) => String(first) === key).map((place) => place.slice(1))
    return below.some(({ length }) => length === 0) ? [] : [[key, without(inner, below)]]
  })
  return Array.isArray(value) ? kept.map(([, inner]) => inner) : Object.fromEntries(kept)
}

function describe(mistakes: Mistake[], path: string, text: string): Problem | undefined {
  const tree = mistakes.length > 0 && parseTree(text)
  if (!tree) return undefined
  const shown = mistakes.slice(0, mistakesShown).map(({ at, entry, message }) => {
    const line = lineAt(text, nodeAt(tree, at).offset)
    return { line, name: nameOf(tree, entry), detail: `${basename(path)}:${line}: ${at.join('.')}: ${message}` }
  })
  const list = (part: 'line' | 'name') => [...new Set(shown.map((mistake) => mistake[part]))].join(', ')
  return {
    key: 'desktop.storage.dropped',
    values: { path, line: list('line'), names: list('name') },
    detail: shown.map(({ detail }) => detail).join('\n'),
  }
}

/** An entry of a list, such as a custom agent, goes by the name that it gives itself. */
function nameOf(tree: Node, entry: Place): string {
  const content: unknown = getNodeValue(nodeAt(tree, entry))
  const { name, id } = typeof entry.at(-1) === 'number' && isEntries(content) ? content : ({} as Entries)
  return `“${[name, id].find((given): given is string => typeof given === 'string' && given !== '') ?? entry.join('.')}”`
}

/** As text, so that it is worded without a thousands separator. */
function lineAt(text: string, offset: number): string {
  return String(text.slice(0, offset).split(/\r\n|[\r\n]/).length)
}
