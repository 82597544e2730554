/** Everything that the command line prints passes through here, so no text of an agent's can drive the terminal. */
import type { Translate } from '../../shared/locales'
import { printable, printableLine } from '../../shared/printable'
import type { Problem } from '../../shared/problem'
import type { SessionSummary } from '../../shared/session'
import type { Output } from './command'

export interface Streams {
  stdout: { write(text: string): unknown; columns?: number }
  stderr: { write(text: string): unknown; isTTY?: boolean }
}

/** The controls that JSON leaves as they are. */
const unescaped = /[\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g

export function createOutput({ stdout, stderr }: Streams): Output {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`
  const columns = stdout.columns || undefined
  return {
    columns,
    line: (text) => void stdout.write(`${printable(text)}\n`),
    json: (value) => void stdout.write(`${JSON.stringify(value, null, columns && 2).replaceAll(unescaped, escape)}\n`),
    status(text) {
      if (stderr.isTTY) stderr.write(`\r\x1b[K${printableLine(text)}`)
    },
    warn: (text) => void stderr.write(`rejoin: ${printable(text)}\n`),
  }
}

export function sentence({ key, values, detail }: Problem, t: Translate): string {
  return [t(key, values), detail].filter(Boolean).join('\n')
}

/** Tab-separated in a pipe. A terminal gets the time in its own zone, and the folder's last name to save room. */
export function sessionLine(session: SessionSummary, { columns }: Output, t: Translate): string {
  const { sessionId, agent, cwd, title = t('common.untitled') } = session
  const time = new Date(session.updatedAt)
  if (!columns) return [sessionId, agent, time.toJSON() ?? '', cwd, title].map(printableLine).join('\t')
  // Swedish dates are written as ISO's are.
  const local = time.toLocaleString('sv', { dateStyle: 'short', timeStyle: 'short' })
  const folder = cwd.split(/[\\/]/).findLast(Boolean) ?? ''
  return [
    local,
    agent.padEnd(6),
    printableLine(sessionId),
    printableLine(folder).padEnd(16),
    printableLine(title),
  ].join('  ')
}
