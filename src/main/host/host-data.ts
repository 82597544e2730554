/** What a host stores: the user's answers about its own machine. None of it is conversation. */
import { join } from 'node:path'
import { z } from 'zod'
import { type TrustedFolder, trustedFolder } from '../../shared/ipc/trust'
import type { Problem } from '../../shared/problem'
import { readStored } from '../storage/read-stored'
import { StoredFile } from '../storage/stored-file'
import { foldersFile, MovedFolders } from './sessions/moved-folders'

const modesFile = z.object({ sessions: z.record(z.string(), z.string()).default({}) })
const trustFile = z.object({ folders: z.array(trustedFolder).default([]) })

export class HostData {
  readonly folders: StoredFile<z.infer<typeof foldersFile>>
  readonly #modes: StoredFile<z.infer<typeof modesFile>>
  readonly #trust: StoredFile<z.infer<typeof trustFile>>

  readonly trusted = {
    get: (): TrustedFolder[] => this.#trust.value.folders,
    set: (folders: TrustedFolder[]): Promise<void> => this.#trust.set({ folders }),
  }

  readonly modes = {
    get: (key: string): string | undefined => this.#modes.value.sessions[key],
    set: (key: string, mode: string | undefined): void => {
      const { [key]: _, ...others } = this.#modes.value.sessions
      // It holds in memory if it cannot be written, and is tried again before Rejoin quits.
      this.#modes.set({ sessions: mode === undefined ? others : { ...others, [key]: mode } }).catch(() => {})
    },
  }

  constructor(folder: string, onProblem: (problem: Problem) => void) {
    this.folders = new StoredFile(join(folder, 'folders.json'), foldersFile, onProblem)
    this.#modes = new StoredFile(join(folder, 'modes.json'), modesFile, onProblem, { whole: true })
    this.#trust = new StoredFile(join(folder, 'trust.json'), trustFile, onProblem)
  }

  async flush(): Promise<void> {
    await Promise.allSettled([this.folders, this.#modes, this.#trust].map((file) => file.flush()))
  }
}

/** For the command line, which changes none of the app's files. */
export function readMoves(folder: string): MovedFolders {
  return new MovedFolders(readStored(join(folder, 'folders.json'), foldersFile).value)
}
