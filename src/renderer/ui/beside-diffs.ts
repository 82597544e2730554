import type { FileDiff } from '../../shared/items'

const wordings = /^(content|file_?text|(old|new)_?(str|string|text))$/i
/** The lines of a patch that change nothing. */
const framing = /^( |$|@@ |--- |\+\+\+ |={9}|\\ |[Ii]ndex:? |diff --git |(new|create) file mode )/

/** A call's arguments without those that its diffs show in full, such as a path or the same change as a patch. */
export function besideDiffs(input: Record<string, unknown>, diffs: readonly FileDiff[]): Record<string, unknown> {
  if (diffs.length === 0) return input
  const isShown = (text: string) =>
    diffs.some(({ oldText, newText }) => oldText?.includes(text) || newText?.includes(text))
  let lineSet: Set<string> | undefined
  const shownLines = () =>
    (lineSet ??= new Set(diffs.flatMap(({ oldText, newText }) => `${oldText ?? ''}\n${newText ?? ''}`.split(/\r?\n/))))

  function repeats(name: string, value: unknown): boolean {
    if (Array.isArray(value) && name === 'edits') {
      return value.every((edit) => Object.entries(Object(edit) as object).every((entry) => repeats(...entry)))
    }
    if (typeof value !== 'string') return false
    if (wordings.test(name)) return isShown(value)
    if (!/^@@ /m.test(value)) return diffs.some(({ path }) => path === value)
    // A patch that has more files, other lines or other steps than the diffs is not hidden.
    const lines = value.split(/\r?\n/)
    const files = lines.filter((line) => line.startsWith('+++ ')).length
    const isCovered = (line: string) => framing.test(line) || (/^[+-]/.test(line) && shownLines().has(line.slice(1)))
    return files <= diffs.length && lines.every(isCovered)
  }

  return Object.fromEntries(Object.entries(input).filter(([name, value]) => !repeats(name, value)))
}
