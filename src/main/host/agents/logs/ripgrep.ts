/**
 * Runs ripgrep over many files, and answers for each in the order that they were given.
 *
 * ripgrep says nothing of a file without a match, so only with one thread does a hit tell that all earlier files are
 * done. The files are therefore dealt out to a few such processes, whose answers can be used while they still run.
 */
import { spawn } from 'node:child_process'
import { availableParallelism } from 'node:os'
import { PassThrough } from 'node:stream'
import { text as readText } from 'node:stream/consumers'
import { batches } from '../../pacing'

/** Starting a process from Electron takes as long as searching this much. */
const bytesPerLane = 32 * 1024 * 1024
const mostLanes = Math.min(availableParallelism(), 6)
/** Where hits are few, answers come only as a run ends. This many usual logs take about 100 ms. */
const pathsPerRun = 1000
/** Well within the system's limit on a command line. */
const pathCharacters = process.platform === 'win32' ? 24_000 : 400_000
const flags = `--no-config --threads=1 --no-mmap --ignore-case --text --encoding=none
--with-filename --heading --null --byte-offset --max-columns=1`.split(/\s/)

/** The files of one session. */
export interface Group {
  paths: string[]
  bytes: number
}

/** The offsets of a file's matching lines. Undefined when ripgrep could not tell. */
type Lines = number[] | undefined
type Answers = AsyncGenerator<Lines, undefined>

export class Ripgrep {
  /** Files that were answered for as having no match, and then turned out to be unreadable. */
  readonly missed: string[] = []
  readonly #pattern: string
  readonly #signal: AbortSignal
  readonly #laneOf = new Map<Group, Answers>()

  constructor(pattern: string, signal: AbortSignal) {
    this.#pattern = pattern
    this.#signal = signal
  }

  async start(groups: readonly Group[]): Promise<void> {
    const { rgPath } = await import('@vscode/ripgrep')
    for (const lane of dealt(groups)) {
      const paths = lane.flatMap((group) => group.paths)
      const longest = paths.reduce((most, path) => Math.max(most, path.length), 1)
      const [first = [], ...later] = batches(paths, Math.min(pathsPerRun, Math.ceil(pathCharacters / longest)))
      const answers = chain(this.#run(rgPath, first), later.values(), (batch) => this.#run(rgPath, batch))
      for (const group of lane) this.#laneOf.set(group, answers)
    }
  }

  /** One answer for each of the group's paths. Every group has to be asked for once, in order. Never rejects. */
  async linesIn(group: Group): Promise<Lines[]> {
    const answers = this.#laneOf.get(group)
    const lines: Lines[] = []
    while (lines.length < group.paths.length) lines.push((await answers?.next().catch(() => undefined))?.value)
    return lines
  }

  /** Starts the process at once, which then runs ahead of its reader by a pipe's worth. */
  #run(program: string, paths: string[]): Answers {
    const args = [...flags, '-e', this.#pattern, '--', ...paths]
    const child = spawn(program, args, { env: {}, windowsHide: true, signal: this.#signal })
    const exit = new Promise((resolve) => child.on('exit', resolve).on('error', resolve))
    // Node throws away the output of a process that ends before anything has begun to read it.
    const output = child.stdout.pipe(new PassThrough({ encoding: 'utf8' }))
    this.#signal.addEventListener('abort', () => child.stdout.destroy() && output.end())
    return this.#read(paths, output, Promise.all([exit, readText(child.stderr).catch(() => '')]))
  }

  async *#read(paths: string[], output: AsyncIterable<string>, ending: Promise<[unknown, string]>): Answers {
    let answered = 0
    let rest = ''
    for await (const chunk of output) {
      const sections = (rest + chunk).split('\n\n')
      rest = sections.pop() ?? ''
      for (const [path, lines] of sections.map(parseSection)) {
        while (answered < paths.length && paths[answered++] !== path) yield []
        yield lines
      }
    }
    const [code, errors] = await ending
    const failed = new Set(errors ? paths.filter((path) => errors.includes(`${path}: `)) : [])
    this.missed.push(...paths.slice(0, answered).filter((path) => failed.has(path)))
    // 1 means that nothing matched, and 2 that something went wrong, which may concern only some files.
    const finished = code === 0 || code === 1 || (code === 2 && failed.size > 0)
    const [last, lines] = parseSection(rest)
    for (const path of paths.slice(answered))
      yield !finished || failed.has(path) ? undefined : path === last ? lines : []
  }
}

async function* chain(first: Answers, later: Iterable<string[]>, run: (paths: string[]) => Answers): Answers {
  yield* first
  for (const paths of later) yield* run(paths)
}

/** Into lanes of about the same size, each in the order given. */
function dealt(groups: readonly Group[]): Group[][] {
  const total = groups.reduce((sum, { bytes }) => sum + bytes, 0)
  const count = Math.min(mostLanes, groups.length, 1 + Math.floor(total / bytesPerLane))
  const lanes = Array.from({ length: count }, (): { groups: Group[]; bytes: number } => ({ groups: [], bytes: 0 }))
  for (const group of groups) {
    const lightest = lanes.reduce((a, b) => (b.bytes < a.bytes ? b : a))
    lightest.groups.push(group)
    lightest.bytes += group.bytes
  }
  return lanes.map((lane) => lane.groups).filter((lane) => lane.length > 0)
}

/** A path, a NUL, and a line for each hit. */
function parseSection(section: string): [path: string, lines: number[]] {
  const [path = '', hits = ''] = section.split('\0', 2)
  return [path, hits.match(/^\d+/gm)?.map(Number) ?? []]
}
