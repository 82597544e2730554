import { rename, rm, writeFile } from 'node:fs/promises'
import { setTimeout as sleep } from 'node:timers/promises'

const retryWaitsMs = [10, 30, 100, 300, 600]

interface Options {
  /** Where the content is written first. It has to be on the same disk, and used by no other writer. */
  temporary?: string
  /** Runs once the content is safely written, before it takes the file's place. */
  beforeReplacing?(): Promise<void>
}

/** Replaces a file in one step, so that a reader, a crash or a full disk never meets half of it. Only its owner can read it. */
export async function replaceFile(
  path: string,
  content: string,
  { temporary = `${path}.tmp`, beforeReplacing }: Options = {},
): Promise<void> {
  try {
    await writeFile(temporary, content, { mode: 0o600, flush: true })
    await beforeReplacing?.()
    await renameOver(temporary, path)
  } finally {
    await rm(temporary, { force: true })
  }
}

/** Windows refuses while any program has either file open, as a virus scanner does for a moment after each write. */
async function renameOver(from: string, to: string): Promise<void> {
  for (const waitMs of process.platform === 'win32' ? retryWaitsMs : []) {
    try {
      return await rename(from, to)
    } catch (error) {
      if (!/^(EPERM|EACCES|EBUSY)$/.test((error as NodeJS.ErrnoException).code ?? '')) throw error
      await sleep(waitMs)
    }
  }
  await rename(from, to)
}
