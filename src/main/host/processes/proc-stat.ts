/** What Linux tells of a process in `/proc/<pid>/stat`. */
import { readFileSync } from 'node:fs'

const ptyMajor = 136

interface ProcStat {
  parent: number
  group: number
  name: string
  /** As it is named in `/dev`. */
  tty?: string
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
  const nameEnd = text.lastIndexOf(')')
  const { 0: state, 1: parent, 2: group, 4: device, 17: threads, 19: start } = text.slice(nameEnd + 2).split(' ')
  // The state is that of the first thread. The process keeps its files, and their locks, until the last has gone.
  if (state === 'Z' && Number(threads) <= 1) return undefined
  const name = text.slice(text.indexOf('(') + 1, nameEnd)
  return { parent: Number(parent), group: Number(group), name, tty: ttyOf(Number(device)), startTicks: Number(start) }
}

/** The minor number's bits lie on both sides of the major's. */
function ttyOf(device: number): string | undefined {
  if (device === 0) return undefined
  const minor = (device & 0xff) | ((device >>> 12) & 0xfff00)
  return ((device >>> 8) & 0xfff) === ptyMajor ? `pts/${minor}` : `tty${minor}`
}
