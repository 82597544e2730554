/** Writes a session as OpenCode does: rows of one SQLite file, with a message for each call of the model. */
import { hash, randomUUID } from 'node:crypto'
import { existsSync, mkdirSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { DatabaseSync } from 'node:sqlite'
import { reportOf, startOf } from './log-file.ts'
import type { SessionScript, SessionWriter, Step, Turn } from './script.ts'

const stepMilliseconds = 1500
const times = 'time_created integer, time_updated integer'

/** The columns and indexes that Rejoin relies on, and a table that it must not read. */
const schema = `
  CREATE TABLE session (id text PRIMARY KEY, parent_id text, directory text, title text, revert text, ${times},
    time_archived integer);
  CREATE TABLE message (id text PRIMARY KEY, session_id text, ${times}, data text);
  CREATE TABLE part (id text PRIMARY KEY, message_id text, session_id text, ${times}, data text);
  CREATE TABLE credential (id text PRIMARY KEY, value text);
  CREATE INDEX session_parent ON session (parent_id);
  CREATE INDEX message_order ON message (session_id, time_created, id);
  CREATE INDEX part_order ON part (message_id, id);
  CREATE INDEX part_session ON part (session_id);`

let open: { path: string; database: DatabaseSync } | undefined

/** The connection stays open, as a running OpenCode's does, until it is closed or another home is written to. */
export function opencodeStore(home: string) {
  const path = join(home, '.local/share/opencode/opencode.db')
  if (open?.path !== path || !open.database.isOpen) {
    if (open?.database.isOpen) open.database.close()
    mkdirSync(dirname(path), { recursive: true })
    const isNew = !existsSync(path)
    open = { path, database: new (process.getBuiltinModule('node:sqlite').DatabaseSync)(path) }
    open.database.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF; ${isNew ? schema : ''}`)
  }
  const { database } = open
  const statements = new Map()

  /** Adds a row or replaces it. An object goes in as JSON. */
  function put(table: string, row: object): void {
    const sql = `REPLACE INTO ${table} (${Object.keys(row).join()}) VALUES (${Object.keys(row).fill('?').join()})`
    if (!statements.has(sql)) statements.set(sql, database.prepare(sql))
    const values = Object.values(row).map((value) =>
      value instanceof Object ? JSON.stringify(value) : (value ?? null),
    )
    statements.get(sql).run(...values)
  }

  return { path, database, put }
}

export const writeOpencodeSession: SessionWriter = (home, script) => {
  const session = new Session(script, script.id ?? randomUUID(), startOf(script))
  const write = (turns: Iterable<Turn>) => {
    const store = opencodeStore(home)
    store.database.exec('BEGIN')
    session.write(store.put, turns)
    store.database.exec('COMMIT')
    return store.path
  }
  return {
    sessionId: session.id,
    path: write(script.turns),
    append(turn) {
      session.now = Math.max(session.now, Date.now())
      write([turn])
    },
    remove() {
      const { database } = opencodeStore(home)
      for (const table of ['part', 'message']) database.exec(`DELETE FROM ${table} WHERE session_id = '${session.id}'`)
      database.exec(`DELETE FROM session WHERE id = '${session.id}'`)
    },
  }
}

class Session {
  readonly id: string
  now: number
  readonly #script: SessionScript
  readonly #createdAt: number
  readonly #parentId?: string
  #put: (table: string, row: object) => void
  #ids = 0
  #tokens = 9000
  #promptId = ''

  constructor(script: SessionScript, uuid: string, start: number, parentId?: string) {
    this.id = `ses_${uuid.replaceAll('-', '').slice(-26)}`
    this.now = this.#createdAt = start
    this.#script = script
    this.#parentId = parentId
  }

  write(put, turns: Iterable<Turn>): void {
    this.#put = put
    for (const turn of turns) this.#turn(turn)
    const { cwd: directory, title = `New session - ${new Date(this.#createdAt).toISOString()}` } = this.#script
    const row = { id: this.id, parent_id: this.#parentId, directory, title }
    put('session', { ...row, time_created: this.#createdAt, time_updated: this.now })
  }

  #turn({ prompt, images = [], steps, cancelled, compaction }: Turn): void {
    const files = images.map(({ mimeType: mime, data }) => ({ type: 'file', mime, url: `data:${mime};base64,${data}` }))
    this.#prompt([{ type: 'text', text: prompt }, ...files])
    const flat = (all: Step[]) => all.flatMap((step) => ('task' in step ? flat(step.steps) : step))
    const parts = []
    for (const step of flat(steps)) {
      if (parts.at(-1)?.type === 'tool') this.#reply(parts.splice(0), { finish: 'tool-calls' })
      parts.push(this.#partOf(step))
    }
    if (parts.at(-1)?.type === 'tool') this.#reply(parts.splice(0), { finish: 'tool-calls' })
    this.#reply(parts, cancelled ? { error: { name: 'MessageAbortedError', data: {} } } : { finish: 'stop' })
    if (compaction === undefined) return
    this.#prompt([{ type: 'compaction', auto: false }])
    this.#reply([{ type: 'text', text: compaction }], { summary: true, finish: 'stop' })
  }

  #partOf(step: Step): object {
    const path = (name: string) => join(this.#script.cwd, name)
    if ('think' in step) return { type: 'reasoning', text: step.think }
    if ('say' in step) return { type: 'text', text: step.say }
    if ('shell' in step) {
      const { shell: command, output = '', exitCode: exit = 0 } = step
      return this.#call('bash', { command }, output, { output, exit })
    }
    if ('read' in step) {
      const output = `<content>\n${step.content}\n</content>`
      return this.#call('read', { filePath: path(step.read) }, output, { display: { text: step.content } })
    }
    if ('edit' in step) {
      return this.#call('edit', { filePath: path(step.edit), oldString: step.from, newString: step.to }, 'Applied.')
    }
    if ('write' in step) return this.#call('write', { filePath: path(step.write), content: step.content }, 'Wrote.')
    if ('plan' in step) return this.#call('todowrite', { todos: step.plan }, '[]')
    const { title: description, subagent: prompt, steps } = step
    const child = new Session(
      { ...this.#script, title: description },
      hash('md5', this.#newId('sub')),
      this.now,
      this.id,
    )
    child.write(this.#put, [{ prompt, steps }])
    const output = `<task_result>\n${reportOf(steps)}\n</task_result>`
    return this.#call('task', { description, prompt }, output, { sessionId: child.id })
  }

  #call(tool: string, input: object, output: string, metadata = {}): object {
    const state = { status: 'completed', input, output, metadata, time: { start: this.now, end: this.now } }
    return { type: 'tool', tool, callID: this.#newId('call'), state }
  }

  #prompt(parts: object[]): void {
    this.now += stepMilliseconds
    const model = { providerID: 'anthropic', modelID: 'claude-sonnet-4-5' }
    this.#promptId = this.#message({ role: 'user', time: { created: this.now }, agent: 'build', model }, parts)
  }

  #reply(parts: object[], end: object): void {
    const time = { created: ++this.now, completed: (this.now += Math.max(0, parts.length * stepMilliseconds - 2)) }
    const cache = { read: (this.#tokens += 200), write: 0 }
    const used = { cost: 0.004, tokens: { total: cache.read + 280, input: 200, output: 80, reasoning: 0, cache } }
    const about = { parentID: this.#promptId, role: 'assistant', agent: 'build', path: { cwd: this.#script.cwd } }
    const steps = [{ type: 'step-start' }, ...parts, { type: 'step-finish', ...used }]
    this.#message({ ...about, ...used, modelID: 'claude-sonnet-4-5', providerID: 'anthropic', time, ...end }, steps)
  }

  #message(data, parts: object[]): string {
    const id = this.#newId('msg')
    const row = { session_id: this.id, time_created: data.time.created, time_updated: this.now }
    this.#put('message', { id, ...row, data })
    for (const part of parts) this.#put('part', { id: this.#newId('prt'), message_id: id, ...row, data: part })
    return id
  }

  #newId(kind: string): string {
    const serial = (++this.#ids).toString(36).padStart(5, '0')
    return `${kind}_${Math.floor(this.#createdAt).toString(36)}${serial}${this.id.slice(-8)}${serial}`
  }
}
