/** The user approves what a call will do to the files as they are now, which its agent may not have said. */
import { readFile, stat } from 'node:fs/promises'
import { resolve } from 'node:path'
import type { FileDiff } from '../../../shared/items'
import { leftOut } from '../acp/abridge'
import { limits } from '../limits'

/** `edited` gives a file's whole text after the call, where its diff is known to show less. */
export function previewEdits(
  diffs: FileDiff[],
  cwd: string,
  edited: ((current: string) => string | undefined) | undefined,
): Promise<FileDiff[]> {
  return Promise.all(
    diffs.map(async (diff) => {
      const isShownAsNew = diff.oldText === null
      const current = isShownAsNew || edited ? await textOf(resolve(cwd, diff.path)) : undefined
      if (current === undefined) return diff
      const newText = edited?.(current)
      return isShownAsNew || newText !== undefined
        ? { ...diff, oldText: current, newText: newText ?? diff.newText }
        : diff
    }),
  )
}

/** Undefined where there is no file. One that cannot be shown is still something that would be overwritten. */
async function textOf(path: string): Promise<string | undefined> {
  const found = await stat(path).catch(() => undefined)
  if (!found) return undefined
  const isShown = found.isFile() && found.size <= limits.previewBytes
  return (isShown ? await readFile(path, 'utf8').catch(() => undefined) : undefined) ?? leftOut(found.size)
}
