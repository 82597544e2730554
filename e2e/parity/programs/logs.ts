import { globSync, readFileSync, statSync } from 'node:fs'
import type { Home } from '../home.ts'

/** The logs of JSON lines whose names end in their session's UUID, the newest first. */
export function logsIn(home: Home, pattern: string) {
  return globSync(home.path(pattern))
    .sort((a, b) => statSync(b).birthtimeMs - statSync(a).birthtimeMs)
    .map((path) => {
      const lines = readFileSync(path, 'utf8').split('\n').slice(0, -1)
      return { sessionId: path.slice(-42, -6), rows: lines.map((line) => JSON.parse(line)) }
    })
}
