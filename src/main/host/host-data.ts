/** What a host stores: the user's answers about its own machine. None of it is conversation. */
import { join } from 'node:path'
import { z } from 'zod'
import { type TrustedFolder, trustedFolder } from '../../shared/ipc/trust'
import type { Problem } from '../../shared/problem'
import { readStored } from '../storage/read-stored'
import { StoredFile } from '../storage/stored-file'
import { begunFile, BegunSessions } from './sessions/begun-sessions'
import { foldersFile, MovedFolders } from './sessions/moved-folders'

const chosenModel = z.object({ model: z.string().optional(), effort: z.string().optional(), at: z.number() })
export type ChosenModel = z.infer<typeof chosenModel>

const modesFile = z.object({
  sessions: z.record(z.string(), z.string()).default({}),
  models: z.record(z.string(), chosenModel).default({}),
})
const trustFile = z.object({ folders: z.array(trustedFolder).default([]) })

export class HostData {
  readonly folders: StoredFile<z.infer<typeof foldersFile>>
  readonly begun: BegunSessions
  readonly #begun: StoredFile<z.infer<typeof begunFile>>
  readonly #modes: StoredFile<z.infer<typeof modesFile>>
  readonly #trust: StoredFile<z.infer<typeof trustFile>>

  readonly trusted = {
    get: (): TrustedFolder[] => this.#trust.value.folders,
    set: (folders: TrustedFolder[]): Promise<void> => this.#trust.set({ folders }),
  }

  readonly modes = {
    get: (key: string): string | undefined => this.#modes.value.sessions[key],
    set: (key: string, mode: string | undefined): void => this.#choose('sessions', key, mode),
  }

  readonly models = {
    get: (key: string): ChosenModel | undefined => this.#modes.value.models[key],
    set: (key: string, model: ChosenModel | undefined): void => this.#choose('models', key, model),
  }

  constructor(folder: string, onProblem: (problem: Problem) => void) {
    this.folders = new StoredFile(join(folder, 'folders.json'), foldersFile, onProblem)
    this.#modes = new StoredFile(join(folder, 'modes.json'), modesFile, onProblem, { whole: true })
    this.#begun = new StoredFile(join(folder, 'begun.json'), begunFile, onProblem, { whole: true })
    this.begun = new BegunSessions(this.#begun)
    this.#trust = new StoredFile(join(folder, 'trust.json'), trustFile, onProblem)
  }

  async flush(): Promise<void> {
    await Promise.allSettled([this.folders, this.#begun, this.#modes, this.#trust].map((file) => file.flush()))
  }

  #choose(part: 'sessions' | 'models', key: string, value: string | ChosenModel | undefined): void {
    const { [key]: _, ...others } = this.#modes.value[part]
    const entries = value === undefined ? others : { ...others, [key]: value }
    // It holds in memory if it cannot be written, and is tried again before Rejoin quits.
    this.#modes.set({ ...this.#modes.value, [part]: entries }).catch(() => {})
  }
}

/** For the command line, which changes none of the app's files. */
export function readMoves(folder: string): MovedFolders {
  return new MovedFolders(readStored(join(folder, 'folders.json'), foldersFile).value)
}
