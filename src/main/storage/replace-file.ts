import { rename, rm, writeFile } from 'node:fs/promises'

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
    await rename(temporary, path)
  } finally {
    await rm(temporary, { force: true })
  }
}
