/**
 * Changes the values in a JSON text that differ, and keeps its comments, its layout and the entries that are not in use.
 * The parser's own `modify` would not do: it deletes the comments beside an entry that it removes, and moves the one at
 * the end of the line that it adds after.
 */
import { isDeepStrictEqual } from 'node:util'
import { applyEdits, createScanner, type Edit, type Node, parseTree } from 'jsonc-parser'
import { type Entries, isEntries, nodeAt, type Place, propertiesOf } from './json-tree'

/** `from` is what `text` was read as, which leaves out the entries at `dropped`. */
export function editJson(text: string, from: object, to: object, dropped: Place[]): string {
  const tree = parseTree(text)
  // A file of nothing but comments.
  if (!tree) return editJson(`${text}\n{}\n`, from, to, dropped)
  const editor = new Editor(text, new Set(dropped.map((place) => nodeAt(tree, place))))
  editor.change(tree, from, to, 0)
  return applyEdits(text, editor.edits)
}

class Editor {
  readonly edits: Edit[] = []
  readonly #text: string
  readonly #dropped: Set<Node>
  readonly #indent: string
  readonly #newline: string

  constructor(text: string, dropped: Set<Node>) {
    this.#text = text
    this.#dropped = dropped
    this.#indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  '
    this.#newline = /\r\n|[\r\n]/.exec(text)?.[0] ?? '\n'
  }

  change(node: Node, from: unknown, to: unknown, depth: number): void {
    if (isDeepStrictEqual(from, to)) return
    if (node.type === 'object' && isEntries(from) && isEntries(to)) this.#changeObject(node, from, to, depth)
    else if (node.type === 'array' && Array.isArray(from) && Array.isArray(to)) this.#changeList(node, from, to, depth)
    else this.#replace(node.offset, endOf(node), this.#print(to, depth))
  }

  #changeObject(node: Node, from: Entries, to: Entries, depth: number): void {
    const removed: Node[] = []
    const added: string[] = []
    for (const key of Object.keys({ ...from, ...to })) {
      if (isDeepStrictEqual(from[key], to[key])) continue
      const properties = propertiesOf(node, key)
      const value = properties.at(-1)?.children?.[1]
      if (to[key] === undefined) removed.push(...properties)
      else if (value) this.change(value, from[key], to[key], depth + 1)
      else added.push(`${JSON.stringify(key)}: ${this.#print(to[key], depth + 1)}`)
    }
    this.#changeMembers(node, removed, added, depth)
  }

  #changeList(node: Node, from: unknown[], to: unknown[], depth: number): void {
    const removed: Node[] = []
    let next = 0
    for (const [index, entry] of (node.children ?? []).filter((child) => !this.#dropped.has(child)).entries()) {
      const isSurplus = from.length - index > to.length - next
      if (isSurplus && !isDeepStrictEqual(from[index], to[next])) removed.push(entry)
      else this.change(entry, from[index], to[next++], depth + 1)
    }
    const added = to.slice(next).map((entry) => this.#print(entry, depth + 1))
    this.#changeMembers(node, removed, added, depth)
  }

  #changeMembers(parent: Node, removed: Node[], added: string[], depth: number): void {
    const members = parent.children ?? []
    for (const member of removed) this.#remove(member)
    const [last, lastKept] = [members.at(-1), members.findLast((member) => !removed.includes(member))]
    const trailingComma = last !== undefined && this.#commaAfter(last) !== undefined
    if (lastKept) {
      const comma = this.#commaAfter(lastKept)
      const needsComma = trailingComma || added.length > 0
      if (needsComma && comma === undefined) this.#replace(endOf(lastKept), endOf(lastKept), ',')
      if (!needsComma && comma !== undefined) this.#replace(comma, comma + 1, '')
    }
    if (added.length === 0) return
    const close = endOf(parent) - 1
    const lines = added.map((member) => this.#lineBreak(depth + 1) + member).join(',')
    const content = lines + (trailingComma ? ',' : '') + this.#lineBreak(depth)
    this.#replace(this.#text.slice(0, close).trimEnd().length, close, content)
  }

  #remove(member: Node): void {
    const before = this.#text.slice(0, member.offset)
    const comma = this.#commaAfter(member)
    // Its line goes with it, unless what is left of the line would then join a comment on the line above.
    const endsLine = /^[ \t]*,?[ \t]*[\r\n]/.test(this.#text.slice(endOf(member)))
    this.#replace(endsLine ? before.trimEnd().length : member.offset, endOf(member), '')
    if (comma !== undefined) this.#replace(comma, comma + 1, '')
  }

  #commaAfter(member: Node): number | undefined {
    const scanner = createScanner(this.#text, true)
    scanner.setPosition(endOf(member))
    scanner.scan()
    return this.#text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined
  }

  #print(value: unknown, depth: number): string {
    return JSON.stringify(value, null, this.#indent).replaceAll('\n', this.#lineBreak(depth))
  }

  #lineBreak(depth: number): string {
    return this.#newline + this.#indent.repeat(depth)
  }

  #replace(start: number, end: number, content: string): void {
    this.edits.push({ offset: start, length: end - start, content })
  }
}

function endOf({ offset, length }: Node): number {
  return offset + length
}
