/**
 * A Copilot that has a session open keeps `inuse.<pid>.lock` in its folder. That locks nothing, and outlives a crash.
 * A terminal that resumes a session makes it only with its first prompt, and until then is known by its command line.
 */
import { statSync } from 'node:fs'
import { join, sep } from 'node:path'
import { argumentsOf, isAlive, perProcess, processOf, runningProcesses, startTime } from '../../processes/running'
import { entriesOf } from '../logs/files'
import type { Holder } from '../source'

/** Start times are coarse, and clocks get adjusted. */
const slackMilliseconds = 10_000
/** A folder can change again within the tick of the clock that dates it. */
const settledMilliseconds = 3000

const kindOf = perProcess(async ({ pid }): Promise<Holder['kind']> => {
  const args = await argumentsOf(pid)
  if (args.some((word) => /^(-p|--prompt(=.*)?)$/.test(word))) return 'script'
  return args.some((word) => /^--(acp|server|headless)$/.test(word)) ? 'app' : undefined
})

const resumedBy = perProcess(async ({ pid }) => {
  const line = (await argumentsOf(pid)).join(' ')
  return /^(?:\S*node )?(?:\S*\/)?copilot (?:.* )?(?:-r|--resume|--session-id)[= ]([\w-]{7,})/.exec(line)?.[1]
})

export function holdersIn(folder: string): () => Promise<Holder[]> {
  /** By session. Looking at a folder's time costs a third of what listing it does. */
  let marks = new Map<string, { changedAt: number; pids: number[] }>()

  function marksOf(sessionId: string) {
    const changedAt = modifiedAt(folder + sep + sessionId)
    const earlier = marks.get(sessionId)
    if (earlier?.changedAt === changedAt) return earlier
    const pids = entriesOf(join(folder, sessionId)).flatMap(
      ({ name }) => Number(/^inuse\.(\d{1,9})\.lock$/.exec(name)?.[1]) || [],
    )
    return { changedAt: Date.now() - changedAt > settledMilliseconds ? changedAt : NaN, pids }
  }

  return async () => {
    marks = new Map(entriesOf(folder).flatMap((entry) => (entry.isFile() ? [] : [[entry.name, marksOf(entry.name)]])))
    const marked = [...marks].flatMap(([sessionId, { pids }]) => pids.map((pid) => ({ sessionId, pid })))
    const holders = marked.map(async ({ sessionId, pid }): Promise<Holder[]> => {
      if (!isAlive(pid)) return []
      // Windows has no cheap way to ask more, so there a live pid has to do.
      if (process.platform === 'win32') return [{ sessionId, pid }]
      const row = await processOf(pid)
      const markedAt = modifiedAt(join(folder, sessionId, `inuse.${pid}.lock`))
      return row && startTime(row) - slackMilliseconds < markedAt ? [{ sessionId, pid, kind: await kindOf(row) }] : []
    })
    const known = (await Promise.all(holders)).flat()
    return marks.size > 0 ? [...known, ...(await resumingTerminals([...marks.keys()], known))] : known
  }
}

/** The start of an id is enough for Copilot. */
async function resumingTerminals(sessionIds: string[], known: Holder[]): Promise<Holder[]> {
  const rows = (await runningProcesses()).filter(
    ({ name, tty }) => tty && /^(copilot|node|(node-)?MainThread)$/.test(name),
  )
  const named = await Promise.all(rows.map(async (row) => ({ ...row, start: await resumedBy(row) })))
  const resuming = named.filter(({ start }) => start !== undefined)
  const holders = resuming.map(async ({ pid, start = '' }): Promise<Holder[]> => {
    // npm's script starts the program itself, with the same arguments.
    if (resuming.some(({ parent }) => parent === pid) || known.some((holder) => holder.pid === pid)) return []
    const sessionId = sessionIds.find((id) => id.startsWith(start))
    return sessionId && (await processOf(pid)) ? [{ sessionId, pid }] : []
  })
  return (await Promise.all(holders)).flat()
}

function modifiedAt(path: string): number {
  try {
    return statSync(path).mtimeMs
  } catch {
    return NaN
  }
}
