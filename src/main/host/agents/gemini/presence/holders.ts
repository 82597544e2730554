/** Gemini CLI takes no lock and keeps no record of what runs. Its processes are found, and paired with sessions. */
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { ProcessRow } from '../../../processes/process-table'
import { argumentsOf, perProcess, processOf, runningProcesses, whereabouts } from '../../../processes/running'
import { logFileAt } from '../../logs/files'
import { records, string, time } from '../../logs/json'
import type { Holder } from '../../source'
import type { Folders } from '../folders'
import type { Layout } from '../layout'
import { geminiHome } from '../paths'
import { pairUp, type Run, type Typed } from './pairing'

/** Node names its process after its main thread, in some versions. */
const runtimes = /^(node|MainThread|node-MainThread|bun|gemini)$/
const script = /(^|\/)gemini(\.js)?$|\/gemini-cli\/(dist\/)?index\.js$/

const describe = perProcess(async (row: ProcessRow) => {
  const words = await argumentsOf(row.pid)
  const at = words.findIndex(
    (word, index) => script.test(word) && words.slice(1, index).every((flag) => flag.startsWith('-')),
  )
  const args = words.slice(at + 1)
  // Which sessions an ACP client has open cannot be told.
  if (at < 0 || args.some((word) => /^--(experimental-)?acp$/.test(word))) return undefined
  const isScript = !row.tty || args.some((word) => /^(-p|--prompt(=.*)?)$/.test(word))
  return { ...(await whereabouts(row, 'GEMINI_CLI_HOME', geminiHome)), parent: row.parent, args, isScript }
})

/** By path. The file has every prompt that was ever typed in its project. */
const typedFiles = new Map<string, { version: string; typed: Typed[] }>()

export async function geminiHolders(home: string, layout: Layout, folders: Folders): Promise<Holder[]> {
  const rows = (await runningProcesses()).filter(({ name }) => runtimes.test(name))
  const described = await Promise.all(
    // The listing keeps a process that has ended until its parent has noticed.
    rows.map(async (row) => {
      const run = await describe(row)
      return run?.home === home && (await processOf(row.pid)) ? [run] : []
    }),
  )
  // The program starts itself again, with more memory, and it is the second that works.
  const runs = described.flat().filter(({ pid }, _, all) => !all.some(({ parent }) => parent === pid))
  if (runs.length === 0) {
    typedFiles.clear()
    return []
  }
  const projects = Map.groupBy(layout.projects(), (project) => folders.of(project, () => ''))
  return Array.from(Map.groupBy(runs, ({ cwd }) => cwd)).flatMap(([cwd, here]: [string | undefined, Run[]]) => {
    const own = (cwd && projects.get(cwd)) || []
    const sessions = layout.sessionsIn(own).map(({ path, modifiedAt }) => ({ ...layout.headerOf(path), modifiedAt }))
    return pairUp(here, sessions, own.flatMap(typedIn))
  })
}

function typedIn(project: string): Typed[] {
  const file = logFileAt('', join(project, 'logs.json'))
  if (!file) return []
  const version = `${file.size} ${file.modifiedAt}`
  const earlier = typedFiles.get(file.path)
  if (earlier?.version === version) return earlier.typed
  try {
    const typed = records(JSON.parse(readFileSync(file.path, 'utf8'))).map(({ sessionId, timestamp, message }) => ({
      sessionId: string(sessionId) ?? '',
      at: time(timestamp) ?? 0,
      command: /^\/\w+/.exec(string(message) ?? '')?.[0],
    }))
    typedFiles.set(file.path, { version, typed })
    return typed
  } catch {
    // It is being written.
    return earlier?.typed ?? []
  }
}
