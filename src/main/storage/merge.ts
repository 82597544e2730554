import { isDeepStrictEqual } from 'node:util'
import { isEntries } from './json-tree'

/** Makes in `theirs` the changes that led from `base` to `ours`. Where both changed one value, ours wins. */
export function merge<T>(base: T, ours: T, theirs: T): T {
  if (isDeepStrictEqual(base, ours)) return theirs
  if (isDeepStrictEqual(base, theirs)) return ours
  if (Array.isArray(base) && Array.isArray(ours) && Array.isArray(theirs)) {
    const has = (list: unknown[], entry: unknown) => list.some((other) => isDeepStrictEqual(entry, other))
    const kept = theirs.filter((entry) => has(ours, entry) || !has(base, entry))
    return [...kept, ...ours.filter((entry) => !has(base, entry) && !has(theirs, entry))] as T
  }
  if (!isEntries(base) || !isEntries(ours) || !isEntries(theirs)) return ours
  const merged = Object.keys({ ...theirs, ...ours }).map((key) => [key, merge(base[key], ours[key], theirs[key])])
  return Object.fromEntries(merged.filter(([, value]) => value !== undefined)) as T
}
