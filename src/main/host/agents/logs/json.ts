/** Reading values out of rows that nobody has checked: a value of the wrong type counts as absent. */

export type Fields = Readonly<Record<string, unknown>>

/** Deeper values overflow the stack when they are copied between threads. */
const maxDepth = 64

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

export function fields(value: unknown): Fields {
  return isFields(value) ? value : {}
}

export function list(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : []
}

export function records(value: unknown): Fields[] {
  return list(value).filter(isFields)
}

export function string(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined
}

export function strings(value: unknown): string[] {
  return list(value).filter((entry) => typeof entry === 'string')
}

export function number(value: unknown): number | undefined {
  return typeof value === 'number' && Number.isFinite(value) ? value : undefined
}

/** Epoch milliseconds of an ISO time. */
export function time(value: unknown): number | undefined {
  return typeof value === 'string' ? number(Date.parse(value)) : undefined
}

/** Undefined unless the text is a JSON object. */
export function parseFields(text: string): Fields | undefined {
  try {
    const value: unknown = JSON.parse(text)
    return isFields(value) ? value : undefined
  } catch {
    return undefined
  }
}

/** A tool's arguments without those that other fields show. Undefined when none remain. */
export function otherArguments(input: Fields, shown: readonly string[] = []): Record<string, unknown> | undefined {
  const rest = Object.entries(input).filter(([key, value]) => !shown.includes(key) && fits(value, maxDepth))
  return rest.length > 0 ? Object.fromEntries(rest) : undefined
}

function fits(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return true
  return depth > 0 && Object.values(value).every((inner) => fits(inner, depth - 1))
}
