/**
 * The only way into OpenCode's SQLite file, which also holds the user's logins.
 *
 * - SQLite itself refuses every statement but a read of the session tables.
 * - No file changes. Even a read-only connection would make `-wal` and `-shm` and write to the latter, so `-shm` is
 *   opened read-only too, and a database that has no write-ahead log is read as an immutable file.
 * - No writer waits. A read is one short transaction, and the connection closes as soon as reads stop coming.
 */
import { statSync } from 'node:fs'
import type { DatabaseSync, SQLInputValue, StatementSync } from 'node:sqlite'
import { pathToFileURL } from 'node:url'
import { Failure, messageOf } from '../../../../shared/problem'
import { unreadable } from '../logs/files'

const readableTables = new Set(['session', 'message', 'part', 'sqlite_master'])
const idleMs = 100
/** How long a read waits for a writer that is recovering the write-ahead log. */
const busyMs = 1000
const attempts = 3

/** All that is asked through it sees the database as it was at one moment. Every `?` in `sql` is a parameter. */
export interface Snapshot {
  all<Row>(sql: string, ...values: SQLInputValue[]): Row[]
  get<Row>(sql: string, ...values: SQLInputValue[]): Row | undefined
}

export class Database {
  readonly path: string
  #connection?: Connection
  #idle?: NodeJS.Timeout

  constructor(path: string) {
    this.path = path
  }

  get exists(): boolean {
    return fileState(this.path) !== undefined
  }

  /** Changes with every write. */
  get state(): string {
    return `${fileState(this.path)} ${fileState(`${this.path}-wal`)}`
  }

  /** `work` may be run again, so it has no effects. */
  read<T>(work: (snapshot: Snapshot) => T): T {
    for (let attempt = 1; ; attempt++) {
      try {
        const connection = (this.#connection ??= new Connection(this))
        this.#idle = this.#idle?.refresh() ?? setTimeout(() => this.close(), idleMs).unref()
        const result = connection.transaction(work)
        if (connection.immutableAt === undefined || connection.immutableAt === this.state) return result
        throw new Failure({ key: 'logs.changed', remedies: ['retry'] })
      } catch (error) {
        // OpenCode can start or end between the look at its files and the read.
        this.close()
        if (attempt === attempts) throw this.#explain(error)
      }
    }
  }

  close(): void {
    clearTimeout(this.#idle)
    this.#connection?.close()
    this.#connection = this.#idle = undefined
  }

  #explain(error: unknown): Failure {
    if (error instanceof Failure) return error
    const cause = messageOf(error)
    if (!/^no such (table|column)/.test(cause)) return new Failure(unreadable(this.path, error))
    return new Failure({ key: 'library.unrecognised', detail: `${this.path}: ${cause}` })
  }
}

class Connection implements Snapshot {
  /** The state of the files that an immutable connection relies on. It takes no lock, and would not notice a writer. */
  readonly immutableAt?: string
  readonly #database: DatabaseSync
  readonly #statements = new Map<string, StatementSync>()

  constructor({ path, state }: Database) {
    const { DatabaseSync, constants } = loadSqlite()
    const hasLog = ['-wal', '-shm'].every((ending) => fileState(path + ending))
    this.immutableAt = hasLog ? undefined : state
    const address = `${pathToFileURL(path).href}?${hasLog ? 'readonly_shm' : 'immutable'}=1`
    this.#database = new DatabaseSync(address, { readOnly: true, timeout: busyMs })
    const harmless = [constants.SQLITE_SELECT, constants.SQLITE_FUNCTION, constants.SQLITE_TRANSACTION]
    this.#database.setAuthorizer((action, table) => {
      const isAllowed = action === constants.SQLITE_READ ? readableTables.has(table ?? '') : harmless.includes(action)
      return isAllowed ? constants.SQLITE_OK : constants.SQLITE_DENY
    })
  }

  all<Row>(sql: string, ...values: SQLInputValue[]): Row[] {
    return this.#prepared(sql).all(...values) as Row[]
  }

  get<Row>(sql: string, ...values: SQLInputValue[]): Row | undefined {
    return this.#prepared(sql).get(...values) as Row | undefined
  }

  /** After a throw the connection has to be closed. */
  transaction<T>(work: (snapshot: Snapshot) => T): T {
    this.get('BEGIN')
    const result = work(this)
    this.get('COMMIT')
    return result
  }

  close(): void {
    this.#database.close()
  }

  #prepared(sql: string): StatementSync {
    let statement = this.#statements.get(sql)
    // SQLite plans by a bare parameter's value, and so compiles the statement anew for each run. A plus hides the value.
    if (!statement) this.#statements.set(sql, (statement = this.#database.prepare(sql.replaceAll('?', '+?'))))
    return statement
  }
}

/** Undefined for a file that is not there. Reading one that cannot be looked at tells why. */
export function fileState(path: string): string | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false })
    return stats && `${stats.ino}:${stats.size}:${stats.mtimeMs}`
  } catch {
    return 'unreadable'
  }
}

/** Before 24.15, Node warns as it loads the module that it is experimental. */
function loadSqlite() {
  // oxlint-disable-next-line typescript/unbound-method
  const { emitWarning } = process
  process.emitWarning = () => {}
  try {
    return process.getBuiltinModule('node:sqlite')
  } finally {
    process.emitWarning = emitWarning
  }
}
