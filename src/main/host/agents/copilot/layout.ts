/** Copilot keeps `session-state/<id>/events.jsonl`. Older versions keep `<id>.jsonl`, which is copied when it is resumed. */
import { join } from 'node:path'
import type { Problem } from '../../../../shared/problem'
import { entriesOf, logFileAt } from '../logs/files'
import type { LogFile } from '../logs/store'

export function idOf(name: string): string | undefined {
  return /^([\w-]+)(?:\.jsonl)?$/.exec(name)?.[1]
}

export function logOf(folder: string, sessionId: string, problems?: Problem[]): LogFile | undefined {
  if (idOf(sessionId) !== sessionId) return undefined
  const at = (name: string) => logFileAt(sessionId, join(folder, name), problems)
  return at(join(sessionId, 'events.jsonl')) ?? at(`${sessionId}.jsonl`)
}

export function scanLogs(folder: string): { files: LogFile[]; problems: Problem[] } {
  const problems: Problem[] = []
  const ids = new Set(entriesOf(folder, problems).flatMap(({ name }) => idOf(name) ?? []))
  return { files: [...ids].flatMap((id) => logOf(folder, id, problems) ?? []), problems }
}
