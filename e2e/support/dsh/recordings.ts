/** Upstream's recorded sessions, which are kept beside the project and not in it. */
import { existsSync, globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

export const recordings = join(import.meta.dirname, '../../../../shared/dsh-logs')

export const hasRecordings = existsSync(recordings)
if (!hasRecordings) console.warn(`Skipping the tests of recorded dsh sessions: ${recordings} is absent.`)

export const recordedNames = hasRecordings ? globSync('*/*/session*.v4.jsonl', { cwd: recordings }).sort() : []

/** Fills in what upstream normalised away: numbers, times, ids and the folder. */
export function loadRecording(name: string, cwd = '/home/dev/app') {
  const text = readFileSync(join(recordings, name), 'utf8')
    .replaceAll('{{cwd}}', cwd)
    .replaceAll(/\{\{(\w+):(\d+)\}\}/g, '$1-$2')
  const [header, ...rows] = text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
  return { header, rows: rows.map((row, seq) => ({ ...row, seq, time: 1_790_000_000_000 + seq * 1000 })) }
}
