/**
 * Runs ripgrep over many files, and answers for each in the order that they were given.
 *
 * ripgrep says nothing of a file without a match, so that is known only once it has ended. The files are therefore
 * searched in runs, one ahead of the reader. The first is small, to fill the screen soon, and the later ones are larger.
 */

/** What is left is not worth a run of its own if it is less than a first one. */
const runBytes = { first: 64 * 2 ** 20, growth: 4, most: 256 * 2 ** 20 }
/** Well within the system's limit on a command line. */
const pathCharacters = process.platform === 'win32' ? 24_000 : 400_000
const flags = `--no-config --no-ignore --no-mmap --ignore-case --text --encoding=none
--with-filename --heading --null --byte-offset --max-columns=1`.split(/\s/)

/** The files of one session. */
export interface Group {
  paths: string[]
  bytes: number
}

/** The offsets of a file's matching lines. Undefined when ripgrep could not tell. */
type Lines = number[] | undefined
export type Answers = (path: string) => Lines

const importTools = () => Promise.all([import('@vscode/ripgrep'), import('../../processes/shells')])
let tools: ReturnType<typeof importTools> | undefined
const load = () => (tools ??= importTools())

export function prepareRipgrep(): void {
  // A search can do without it.
  load()
    .then(([, { stockShells }]) => stockShells())
    .catch(() => {})
}

/**
 * Sets ripgrep to walk the folders by itself, and resolves once it is at work. It answers for the files whose names fit
 * the glob, unless it could not read them all.
 */
export async function walkFor(pattern: string, folders: readonly string[], names: string, signal: AbortSignal) {
  const [{ rgPath: program }, { runProgram }] = await Promise.all([
    import('@vscode/ripgrep'),
    import('../../processes/run-program'),
  ])
  const args = [...flags, '--hidden', '--follow', `--glob=${names}`, '-e', pattern, '--', ...folders]
  const answers = runProgram({ program, args, env: {}, signal }).then(
    ({ code, stdout }) => (code === 0 || code === 1 ? answersIn(stdout.toString()) : undefined),
    () => undefined,
  )
  return { answers }
}

export class Ripgrep {
  readonly #pattern: string
  readonly #signal: AbortSignal
  /** The paths of the runs that have not begun. */
  readonly #later: Iterator<string[], undefined>
  #current = { left: 0, answers: nothingKnown }
  #next: { left: number; answers: Promise<Answers> }

  /** Begins at once. */
  constructor(pattern: string, groups: readonly Group[], signal: AbortSignal) {
    this.#pattern = pattern
    this.#signal = signal
    this.#later = runsOf(groups)
    this.#next = this.#begin()
  }

  /** One answer for each of the group's paths. Every group has to be asked for once, in order. Never rejects. */
  async linesIn({ paths }: Group): Promise<Lines[]> {
    const lines: Lines[] = []
    for (const path of paths) {
      if (this.#current.left === 0) {
        const { left, answers } = this.#next
        this.#next = this.#begin()
        this.#current = { left, answers: await answers }
      }
      this.#current.left--
      lines.push(this.#current.answers(path))
    }
    return lines
  }

  #begin() {
    const paths = this.#later.next().value ?? []
    return { left: paths.length, answers: this.#run(paths).catch(() => nothingKnown) }
  }

  async #run(paths: string[]): Promise<Answers> {
    const [{ rgPath: program }, { runQuickly }] = await load()
    if (paths.length === 0 || this.#signal.aborted) return nothingKnown
    const args = [...flags, '-e', this.#pattern, '--', ...paths]
    const { code, stdout, stderr } = await runQuickly({ program, args, env: {}, signal: this.#signal })
    const errors = stderr.toString()
    const failed = new Set(errors ? paths.filter((path) => errors.includes(`${path}: `)) : [])
    // 1 means that nothing matched, and 2 that something went wrong, which may concern only some files.
    if (code !== 0 && code !== 1 && (code !== 2 || failed.size === 0)) return nothingKnown
    const answers = answersIn(stdout.toString())
    return (path) => (failed.has(path) ? undefined : answers(path))
  }
}

const nothingKnown: Answers = () => undefined

function* runsOf(groups: readonly Group[]): Generator<string[], undefined> {
  let bytesLeft = groups.reduce((sum, { bytes }) => sum + bytes, 0)
  let run = { paths: [] as string[], bytes: 0, characters: 0, mostBytes: runBytes.first }
  for (const { paths, bytes } of groups) {
    for (const path of paths) {
      if ((run.bytes >= run.mostBytes && bytesLeft >= runBytes.first) || run.characters >= pathCharacters) {
        yield run.paths
        const mostBytes = Math.min(run.mostBytes * runBytes.growth, runBytes.most)
        run = { paths: [], bytes: 0, characters: 0, mostBytes }
      }
      run.paths.push(path)
      run.bytes += bytes / paths.length
      run.characters += path.length
    }
    bytesLeft -= bytes
  }
  yield run.paths
}

/** Each file has its path, a NUL and a line for each hit, and an empty line comes before the next. */
function answersIn(output: string): Answers {
  const hits = new Map<string, string>()
  const [first = '', ...parts] = output.split('\0')
  let path = first
  for (const part of parts) {
    const end = part.indexOf('\n\n')
    hits.set(path, end < 0 ? part : part.slice(0, end))
    path = part.slice(end + 2)
  }
  return (path) => hits.get(path)?.match(/^\d+/gm)?.map(Number) ?? []
}
