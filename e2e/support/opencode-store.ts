/** For unit tests of OpenCode's reader: a database in a scratch home, and the source that reads it. */
import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { createSource } from '../../src/main/host/agents/opencode/source.ts'
import { readItems } from '../../src/main/host/library/read-all.ts'
import { foldRows } from '../../src/shared/fold.ts'
import { linesOf, recordings } from './stores.ts'
import { opencodeStore, writeOpencodeSession } from './writers/opencode.ts'
import type { SessionScript } from './writers/script.ts'

export const recorded = (name: string) => linesOf(join(recordings, 'opencode', name)).map((line) => JSON.parse(line))

export function scratchOpencode() {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'rejoin-opencode-')))
  const { path, database, put } = opencodeStore(home)
  onTestFinished(() => {
    if (database.isOpen) database.close()
    rmSync(home, { recursive: true, force: true })
  })
  const env = { HOME: home }
  const source = createSource(env)
  // After all that `write` dates.
  let clock = Date.now() + 30_000

  async function read(sessionId: string, budget?: number) {
    const session = await source.locate(sessionId)
    return foldRows(await readItems((before) => source.page(session, before, budget)))
  }

  /** Gives the ids of the session, of its subagent and of its fork. */
  function addRecording(): string[] {
    const rows = recorded('store.ndjson')
    for (const { table, ...row } of rows) {
      const columns = database.prepare(`SELECT * FROM ${table}`).columns()
      put(table, Object.fromEntries(columns.map(({ name }) => [name, row[name]])))
    }
    return rows.filter(({ table }) => table === 'session').map(({ id }) => id)
  }

  /** Adds or changes a message of a session, and of its parts as many as are given. */
  function message(session_id: string, id: string, data: object | string, ...parts: (object | string)[]): void {
    const earlier = database.prepare('SELECT time_created FROM message WHERE id = ?').get(id)
    const times = { time_created: earlier?.time_created ?? ++clock, time_updated: ++clock }
    put('message', { id, session_id, ...times, data })
    parts.forEach((part, index) =>
      put('part', { id: `prt_${id}${index}`, message_id: id, session_id, ...times, data: part }),
    )
  }

  const write = (script: Partial<SessionScript> = {}) => writeOpencodeSession(home, { cwd: home, turns: [], ...script })
  return { home, env, path, database, source, read, write, message, addRecording }
}
