/** A scratch dsh home for one unit test, and ways to read what the store makes of it. */
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { createDshStore } from '../../../src/main/host/agents/dsh/store.ts'
import { emptyTranscript, fold, join as joinStretches, rowsOf } from '../../../src/shared/fold.ts'
import { textOf } from '../../../src/shared/items.ts'
import { endOfFrame, headerOf, listStore, type LogOptions, writeLog } from './files.ts'
import { RowMaker } from './rows.ts'

export function scratchHome() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'rejoin-dsh-')))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }))
  const home = join(folder, '.dsh')
  const env = { HOME: folder, PATH: '/usr/bin:/bin' }
  const store = createDshStore(env)

  /** A session of two short turns. */
  function add(fields: Parameters<typeof headerOf>[0], options?: LogOptions): string {
    const rows = new RowMaker()
    const turns = [rows.exchange(`Question of ${fields.id}`, 'One.'), rows.exchange('And then?', 'Two.')]
    return writeLog(home, headerOf(fields), turns, options)
  }

  /** The whole session, paged from its end. */
  async function read(sessionId: string, bytes?: number) {
    const file = await store.locate(sessionId)
    const pages = [await store.page(file, undefined, bytes)]
    while (pages[0].before) pages.unshift(await store.page(file, pages[0].before, bytes))
    const transcript = joinStretches(...pages.map((page) => fold(emptyTranscript, page.items)))
    return { ...transcript, rows: rowsOf(transcript), pages }
  }

  return { folder, home, env, store, add, read }
}

/** Every file below a folder, with its bytes. */
export function contentsOf(folder: string) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())
  const paths = files.map(({ parentPath, name }) => join(parentPath, name))
  return Object.fromEntries(paths.map((path) => [path, readFileSync(path, 'hex')]))
}

/** The sessions that dsh lists, by id: each one's header, and as `rest` the bytes after it. */
export function sessionsIn(home: string) {
  const sessions = Array.from(listStore(home), ([id, { header, path }]) => {
    const bytes = readFileSync(path)
    return [id, { ...header, rest: bytes.toString('hex', endOfFrame(bytes, 0)) }]
  })
  return Object.fromEntries(sessions)
}

export function writeWorkspaces(home: string, workspaces: object): string {
  const path = join(home, 'storages', 'workspace.json')
  const global = { workspaceIds: Object.keys(workspaces), archivedSessionIds: [], pinnedSessionIds: ['s'] }
  mkdirSync(join(path, '..'), { recursive: true })
  writeFileSync(path, JSON.stringify({ unit: { name: 'workspace', version: 2 }, global, tables: { workspaces } }))
  return path
}

/** A line for each row that a reader sees. */
export function outline(rows): string[] {
  const brief = (...parts) => parts.filter(Boolean).join(' ').replaceAll(/\s+/g, ' ').slice(0, 70).trim()
  return rows.flatMap((row) => {
    if (row.type === 'user') return brief('>', textOf(row.blocks))
    if (row.type === 'message') return row.text ? brief(row.text) : []
    if (row.type === 'thought') return row.text ? '(thinks)' : []
    if (row.type === 'tool_call') return brief(`[${row.name} ${row.status}]`, row.childSessionId)
    if (row.type === 'notice') return brief('!', row.sentence?.key, row.text)
    if (row.type === 'compaction') return brief(`~ ${row.status}`, row.summary)
    return row.type === 'turn_result' ? brief('=', row.stopReason, row.problem?.detail) : []
  })
}
