/** What Linux tells of a process in `/proc/<pid>/stat`. */
import { readFileSync } from 'node:fs'

interface ProcStat {
  parent: number
  group: number
  /** In hundredths of a second after boot. */
  startTicks: number
}

/** Undefined for a process that has ended. */
export function procStat(pid: number): ProcStat | undefined {
  try {
    return parseProcStat(readFileSync(`/proc/${pid}/stat`, 'latin1'))
  } catch {
    return undefined
  }
}

export function parseProcStat(text: string): ProcStat | undefined {
  // The program's name comes first, in brackets, and can hold anything.
  const { 0: state, 1: parent, 2: group, 17: threads, 19: start } = text.slice(text.lastIndexOf(')') + 2).split(' ')
  // The state is that of the first thread. The process keeps its files, and their locks, until the last has gone.
  if (state === 'Z' && Number(threads) <= 1) return undefined
  return { parent: Number(parent), group: Number(group), startTicks: Number(start) }
}
