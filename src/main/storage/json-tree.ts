import type { Node } from 'jsonc-parser'

/** The keys and indexes that lead to a value. */
export type Place = (string | number)[]

export type Entries = Record<string, unknown>

export function isEntries(value: unknown): value is Entries {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** The properties with this key. Of several, the last one counts. */
export function propertiesOf(object: Node, key: string | number): Node[] {
  return object.children?.filter(({ children }) => children?.[0]?.value === key) ?? []
}

/** The value at a place, or else the nearest that would hold it. */
export function nodeAt(node: Node, [key, ...rest]: Place): Node {
  if (key === undefined) return node
  const inner = node.type === 'array' ? node.children?.[Number(key)] : propertiesOf(node, key).at(-1)?.children?.[1]
  return inner ? nodeAt(inner, rest) : node
}
