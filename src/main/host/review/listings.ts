/** Makes a comparison fit to cross to the window, and keeps the latest ones for what the window asks for later. */
import { hash } from 'node:crypto'
import { type FileChange, treeOrder } from '../../../shared/git'
import type { Comparison, ReviewedFile } from '../../../shared/ipc/review'
import { toBytes, toText } from '../git/bytes'
import type { FilePatch } from '../git/diff'
import { type GitPlace, runGit } from '../git/run'
import type { Compared } from './compare'

/** Several screens' worth. */
const sentAtOnceBytes = 256 * 1024
/** The one on screen, the one that is about to replace it, and the commit dialog's. */
const kept = 3

interface Kept {
  place: GitPlace
  files: Map<string, FilePatch>
}

interface Named {
  comparison: string
  version: string
}

export function versionOf(root: string, { before, after }: FileChange): string {
  return digest([root, before, after])
}

function digest(value: unknown): string {
  return hash('sha256', toBytes(JSON.stringify(value)), 'base64url').slice(0, 16)
}

export class Listings {
  readonly #byId = new Map<string, Kept>()

  list({ place, patches, conflicted = [], ...about }: Compared): Comparison {
    const sorted = patches
      .toSorted((a, b) => treeOrder(a.change.path, b.change.path))
      .map((file) => [versionOf(about.root, file.change), file] as const)
    const unmerged = new Set(conflicted)
    let room = sentAtOnceBytes
    const files = sorted.map(([version, { change, patch }]): ReviewedFile => {
      const fits = patch.length <= room
      if (fits) room -= patch.length
      const extra = { patch: fits ? toText(patch) : undefined, conflicted: unmerged.has(change.path) || undefined }
      return { ...change, ...extra, version, patchBytes: patch.length }
    })
    const id = digest([about, conflicted, sorted.map(([version]) => version)])
    this.#byId.delete(id)
    this.#byId.set(id, { place, files: new Map(sorted) })
    for (const old of [...this.#byId.keys()].slice(0, -kept)) this.#byId.delete(old)
    return { kind: 'compared', id, files, ...about }
  }

  clear(): void {
    this.#byId.clear()
  }

  patch({ comparison, version }: Named): string | undefined {
    const file = this.#byId.get(comparison)?.files.get(version)
    return file && toText(file.patch)
  }

  async oldText({ comparison, version }: Named): Promise<string | undefined> {
    const listing = this.#byId.get(comparison)
    const { before, binary } = listing?.files.get(version)?.change ?? {}
    if (!listing || !before || binary) return undefined
    return toText((await runGit(listing.place, ['cat-file', 'blob', before.id])).stdout)
  }
}
