/**
 * Each running Claude Code keeps `sessions/<pid>.json`, which says what it is doing. One that was killed leaves it behind.
 * A record counts only while its pid is still the process that wrote it, which the process's start time tells.
 */
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { known } from '../../../../shared/rows'
import { isAlive, processOf, startTime } from '../../processes/running'
import { entriesOf } from '../logs/files'
import { type Fields, fields, number, parseFields, string } from '../logs/json'
import type { Holder } from '../source'

/** One has about 600 characters. */
const longestRecord = 16_000
/** Start times are coarse, and clocks get adjusted. */
const slackMilliseconds = 10_000

export async function claudeHolders(folder: string): Promise<Holder[]> {
  const holders = entriesOf(folder).map(async ({ name }): Promise<Holder[]> => {
    const pid = Number(/^([1-9]\d{0,8})\.json$/.exec(name)?.[1])
    if (!pid || !isAlive(pid)) return []
    const record = readRecord(join(folder, name))
    const { sessionId } = record
    if (typeof sessionId !== 'string' || !(await wrote(pid, record))) return []
    const status = statusOf(record)
    return [known({ sessionId, pid, status, since: status && number(record.statusUpdatedAt), kind: kindOf(record) })]
  })
  return (await Promise.all(holders)).flat()
}

/** It also calls it waiting when the user has opened one of its menus. */
function statusOf({ status, waitingFor }: Fields): Holder['status'] {
  if (status === 'waiting') return waitingFor === 'dialog open' ? undefined : status
  return status === 'busy' ? 'working' : status === 'idle' ? status : undefined
}

function kindOf(record: Fields): Holder['kind'] {
  const entrypoint = string(record.entrypoint) ?? 'cli'
  if (entrypoint.startsWith('sdk')) return 'script'
  return entrypoint === 'cli' ? undefined : 'app'
}

/** Claude Code writes over its record and then cuts it to length, so the end of the last one can trail it for a moment. */
function readRecord(path: string): Fields {
  try {
    const text = readFileSync(path, 'utf8').slice(0, longestRecord).trim()
    const ends = text.matchAll(/\}/g).map(({ index }) => index + 1)
    return fields(ends.map((end) => parseFields(text.slice(0, end))).find(Boolean))
  } catch {
    // It is removed as its program ends.
    return {}
  }
}

/** `procStart` is in ticks on Linux, and else as `ps` prints it. */
async function wrote(pid: number, { procStart, startedAt }: Fields): Promise<boolean> {
  // Windows has no cheap way to ask, so there a live pid has to do.
  if (process.platform === 'win32') return true
  const row = await processOf(pid)
  if (!row) return false
  if (typeof procStart !== 'string') return startTime(row) - slackMilliseconds < (number(startedAt) ?? Infinity)
  return row.started === (process.platform === 'linux' ? Number(procStart) : Date.parse(`${procStart} UTC`))
}
