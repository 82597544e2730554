/** Reads one of Rejoin's JSON files, which a person may have edited. A mistake costs only the entry that holds it. */
import { readFileSync } from 'node:fs'
import type { z } from 'zod'
import { messageOf } from '../../shared/problem'

/** Raise it when a stored shape changes in a way that defaults cannot cover. */
export const formatVersion = 1

export interface Reading<T> {
  value: T
  /** Why part or all of the file could not be used. */
  mistake?: string
}

type Entries = Record<PropertyKey, unknown>

/** `schema` has to accept an empty object, which stands for a missing file. */
export function readStored<T>(path: string, schema: z.ZodType<T>): Reading<T> {
  try {
    const content: unknown = JSON.parse(new TextDecoder().decode(readFileSync(path)))
    if (!isEntries(content) || Array.isArray(content)) throw new Error('expected a JSON object')
    const { version = formatVersion, ...fields } = content
    const reading = salvage(fields, schema)
    if (version === formatVersion) return reading
    return { ...reading, mistake: `version: expected ${formatVersion}, found ${JSON.stringify(version)}` }
  } catch (error) {
    const missing = (error as NodeJS.ErrnoException).code === 'ENOENT'
    return { value: schema.parse({}), mistake: missing ? undefined : messageOf(error) }
  }
}

function salvage<T>(fields: Entries, schema: z.ZodType<T>): Reading<T> {
  const parsed = schema.safeParse(fields)
  if (parsed.success) return { value: parsed.data }
  const { issues } = parsed.error
  for (const issue of issues) {
    const paths = issue.code === 'unrecognized_keys' ? issue.keys.map((key) => [...issue.path, key]) : [issue.path]
    for (const [field = '', entry] of paths) {
      const collection = fields[field]
      if (entry !== undefined && isEntries(collection)) delete collection[entry]
      else delete fields[field]
    }
  }
  // `flat` closes the holes that deleting left in a list.
  const rest = Object.entries(fields).map(([field, value]) => [field, Array.isArray(value) ? value.flat(0) : value])
  const mistake = issues.slice(0, 5).map(({ path, message }) => [path.join('.'), message].filter(Boolean).join(': '))
  return { value: schema.parse(Object.fromEntries(rest)), mistake: mistake.join('\n') }
}

function isEntries(value: unknown): value is Entries {
  return typeof value === 'object' && value !== null
}
