/** The rows of all files. It fetches patches and context as they are needed, and lays out only the files that changed. */
import { createStore } from 'zustand'
import { modes, parseHunks } from '../../shared/git'
import type { Subject } from '../../shared/ipc/inspector'
import type { Comparison, ReviewedFile } from '../../shared/ipc/review'
import { call } from '../app/ipc'
import { type Layout, setViewed } from './options'
import { hunkRows, type Note, type Row, rowOf, type Stretch } from './rows'

/** A larger patch is seldom meant to be read, so it waits to be asked for. */
const largeBytes = 2 * 1024 * 1024

interface FileState {
  /** The reader's choice, for this version. A viewed file is otherwise closed. */
  opened?: { version: string; open: boolean }
  patch?: { version: string; text: string }
  /** Of the old side with this id. */
  context?: { id: string; oldLines: string[]; revealed: Stretch[] }
}

export interface Shown {
  comparison: Comparison
  layout: Layout
  viewed: ReadonlySet<string>
}

export class FileRows {
  /** By path. */
  readonly states = createStore<ReadonlyMap<string, FileState>>(() => new Map())
  readonly #laidOut = new Map<string, { inputs: unknown[]; rows: Row[] }>()
  readonly #loading = new Set<string>()
  readonly #subject: Subject

  constructor(subject: Subject) {
    this.#subject = subject
  }

  rows({ comparison, layout, viewed }: Shown, states: ReadonlyMap<string, FileState>): Row[] {
    return comparison.files.flatMap((file) => {
      const state = states.get(file.path) ?? {}
      const open = state.opened?.version === file.version ? state.opened.open : !viewed.has(file.version)
      const header = rowOf(file, 'file', { type: 'file', open })
      return open ? [header, ...this.#body(file, state, layout)] : header
    })
  }

  setOpen(files: readonly ReviewedFile[], open: boolean): void {
    this.#change(files, ({ version }) => ({ opened: { version, open } }))
  }

  setViewed(file: ReviewedFile, isViewed: boolean): void {
    setViewed(file.version, isViewed)
    this.#change([file], () => ({ opened: undefined }))
  }

  /** For a file that has come on screen. A large one is loaded only when `asked`. */
  async load(comparison: Comparison, file: ReviewedFile, asked = false): Promise<void> {
    const { version, path } = file
    const state = this.states.getState().get(path) ?? {}
    if (patchOf(file, state) !== undefined || this.#loading.has(version) || (!asked && waits(file, state))) return
    this.#loading.add(version)
    try {
      const text = await this.#ask('review.patch', comparison, file)
      if (text !== undefined) this.#change([file], () => ({ patch: { version, text } }))
    } finally {
      this.#loading.delete(version)
    }
  }

  async reveal(comparison: Comparison, file: ReviewedFile, stretch: Stretch): Promise<void> {
    const id = file.before?.id ?? ''
    const known = () => contextOf(file, this.states.getState().get(file.path) ?? {})
    const read = async () => (await this.#ask('review.oldText', comparison, file))?.replace(/\n$/, '').split('\n')
    const oldLines = known()?.oldLines ?? (await read())
    if (!oldLines) return
    this.#change([file], () => ({ context: { id, oldLines, revealed: [...(known()?.revealed ?? []), stretch] } }))
  }

  /** Undefined if the file has changed again, in which case a new comparison is on its way. */
  async #ask(name: 'review.patch' | 'review.oldText', { id, scope }: Comparison, { version }: ReviewedFile) {
    const ask = (comparison: string) => call(name, { machine: this.#subject.machine, comparison, version })
    const text = await ask(id)
    if (text !== undefined) return text
    // The host keeps only its latest comparisons.
    const again = await call('review.changes', { ...this.#subject, scope })
    return again.kind === 'compared' ? ask(again.id) : undefined
  }

  #change(files: readonly ReviewedFile[], change: (file: ReviewedFile) => FileState): void {
    const states = new Map(this.states.getState())
    for (const file of files) states.set(file.path, { ...states.get(file.path), ...change(file) })
    this.states.setState(states, true)
  }

  #body(file: ReviewedFile, state: FileState, layout: Layout): Row[] {
    const note = (name: Note) => [rowOf(file, 'note', { type: 'note', note: name })]
    if (file.binary) return note(file.after?.mode === modes.submodule ? 'repository' : 'binary')
    if (file.patchBytes === 0) return note(file.before && file.after ? 'same' : 'empty')
    const [patch, context] = [patchOf(file, state), contextOf(file, state)]
    const earlier = this.#laidOut.get(file.path)
    // The file's last rows stay until its new patch is there, so the reader's place does too.
    if (patch === undefined) return waits(file, state) ? note('large') : (earlier?.rows ?? note('loading'))
    const inputs = [file.version, file.conflicted, context, layout]
    if (earlier?.inputs.every((input, index) => input === inputs[index])) return earlier.rows
    const rows = hunkRows(file, { hunks: parseHunks(patch), revealed: [], ...context }, layout)
    this.#laidOut.set(file.path, { inputs, rows })
    return rows
  }
}

function patchOf(file: ReviewedFile, { patch }: FileState): string | undefined {
  return file.patch ?? (patch?.version === file.version ? patch.text : undefined)
}

function contextOf(file: ReviewedFile, { context }: FileState): FileState['context'] {
  return context?.id === file.before?.id ? context : undefined
}

function waits(file: ReviewedFile, state: FileState): boolean {
  return file.patchBytes > largeBytes && !state.patch
}
