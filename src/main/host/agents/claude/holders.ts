/**
 * Each running Claude Code keeps `sessions/<pid>.json`, and one that was killed leaves it behind.
 * A record counts only while its pid is still the process that wrote it, which the process's start time tells.
 */
import { readFile } from 'node:fs/promises'
import { uptime } from 'node:os'
import { join } from 'node:path'
import { procStat } from '../../processes/proc-stat'
import { entriesOf } from '../logs/files'
import { type Fields, fields, number, parseFields } from '../logs/json'
import { outputOf } from '../logs/locks'
import type { Holder } from '../source'

/** One has about 600 characters. */
const longestRecord = 16_000
const ticksPerSecond = 100
/** Start times are coarse, and clocks get adjusted. */
const slackMilliseconds = 10_000

interface Start {
  /** As Claude Code writes it in `procStart`. */
  stamp: string
  at: number
}

export async function claudeHolders(folder: string): Promise<Holder[]> {
  const holders = entriesOf(folder).map(async ({ name }): Promise<Holder[]> => {
    const pid = Number(/^([1-9]\d{0,8})\.json$/.exec(name)?.[1])
    if (!pid || !isAlive(pid)) return []
    const record = await readRecord(join(folder, name))
    return typeof record.sessionId === 'string' && (await wrote(pid, record))
      ? [{ sessionId: record.sessionId, pid }]
      : []
  })
  return (await Promise.all(holders)).flat()
}

/** Claude Code writes over its record and then cuts it to length, so the end of the last one can trail it for a moment. */
async function readRecord(path: string): Promise<Fields> {
  const text = (await readFile(path, 'utf8').catch(() => '')).slice(0, longestRecord).trim()
  const ends = Array.from(text.matchAll(/\}/g), ({ index }) => index + 1)
  return fields(ends.map((end) => parseFields(text.slice(0, end))).find(Boolean))
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch (error) {
    return fields(error).code === 'EPERM'
  }
}

async function wrote(pid: number, { procStart, startedAt }: Fields): Promise<boolean> {
  // Windows has no cheap way to ask, so there a live pid has to do.
  if (process.platform === 'win32') return true
  const start = process.platform === 'linux' ? startFromProc(pid) : await startFromPs(pid)
  if (!start) return false
  if (typeof procStart === 'string') return collapse(procStart) === start.stamp
  return start.at - slackMilliseconds < (number(startedAt) ?? Infinity)
}

function startFromProc(pid: number): Start | undefined {
  const ticks = procStat(pid)?.startTicks
  if (ticks === undefined) return undefined
  return { stamp: String(ticks), at: Date.now() - (uptime() - ticks / ticksPerSecond) * 1000 }
}

async function startFromPs(pid: number): Promise<Start | undefined> {
  const stamp = collapse(await outputOf('/bin/ps', ['-o', 'lstart=', '-p', String(pid)]))
  return stamp ? { stamp, at: Date.parse(`${stamp} UTC`) } : undefined
}

function collapse(text: string): string {
  return text.trim().replaceAll(/\s+/g, ' ')
}
