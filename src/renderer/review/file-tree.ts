import type { ReviewedFile } from '../../shared/ipc/review'

export interface TreeLine {
  key: string
  name: string
  depth: number
  /** Absent on a folder's line. */
  file?: ReviewedFile
}

/** Of files in tree order. A folder that holds only one other shares its line. */
export function treeLines(files: readonly ReviewedFile[], folder = '', depth = 0): TreeLine[] {
  return [...Map.groupBy(files, ({ path }) => nextPart(path, folder))].flatMap(([part, members]): TreeLine[] => {
    if (!part.endsWith('/')) return [{ key: folder + part, name: part, depth, file: members[0] }]
    const inside = treeLines(members, folder + part, depth + 1)
    const [first, ...rest] = inside
    if (!first || first.file || rest.some((line) => line.depth === first.depth)) {
      return [{ key: folder + part, name: part.slice(0, -1), depth }, ...inside]
    }
    return [{ ...first, name: part + first.name, depth }, ...rest.map((line) => ({ ...line, depth: line.depth - 1 }))]
  })
}

/** A subfolder's name with its `/`, or else the file's. */
function nextPart(path: string, folder: string): string {
  return path.slice(folder.length, path.indexOf('/', folder.length) + 1 || undefined)
}
