/** dsh's sessions: root sessions and users' forks are listed, and a subagent's is found by its id. */
import { readFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { Failure, type Problem } from '../../../../shared/problem'
import { known } from '../../../../shared/rows'
import { namesBelow } from '../../../paths'
import type { Environment } from '../../environment'
import { withUpperDrive } from '../logs/folder'
import { eventItem, notice } from '../logs/items'
import { lockHolders } from '../logs/locks'
import type { LogFile, LogStore } from '../logs/store'
import type { StoredSummary } from '../source'
import { Archive } from './archive'
import { isModelMissing, sessionsRoot, usesSqlite } from './config'
import { parseLocator } from './content'
import { type Facts, lastTurnTime, readFacts } from './facts'
import { generationHint, readAfter, readPage } from './history'
import { findLog, foldersIn, logIn, oneEach } from './layout'
import { Log } from './log'
import { decodeSegment, dshHome, lockName, parseLogName } from './paths'
import { itemsAt, offsetsMatching, textsAt } from './search'

const sqliteHint = { key: 'dsh.sqlite' } as const

export function createDshStore(environment: Environment): LogStore {
  const home = dshHome(environment)
  let root = join(home, 'sessions')
  let inSqlite: boolean | undefined
  const isInSqlite = async () => (inSqlite ??= await usesSqlite(home))
  const archive = new Archive(join(home, 'storages', 'workspace.json'))
  const factsByPath = new Map<string, Facts>()
  /** The sessions seen so far, by the path of their lock. Undefined until the first scan. */
  let locks: Map<string, string> | undefined
  const lockOf = (file: LogFile) => join(dirname(file.path), lockName)

  async function findRoot(): Promise<string> {
    inSqlite = await usesSqlite(home)
    return (root = await sessionsRoot(home))
  }

  async function factsOf(log: Log, path: string, reach: 'glance' | 'all'): Promise<Facts> {
    const facts = await readFacts(log, factsByPath.get(path), reach)
    factsByPath.set(path, facts)
    return facts
  }

  async function summarize(file: LogFile, reach: 'glance' | 'all'): Promise<StoredSummary | undefined> {
    using log = new Log(file.path)
    const header = log.header()
    if (header?.subagent) return undefined
    const cwd = withUpperDrive(header?.cwd ?? '')
    const unsupported = generationHint(file.path)
    const archived = archive.has(file.sessionId) || undefined
    if (unsupported) return known({ cwd, archived, hint: inSqlite ? sqliteHint : unsupported })
    const { prompted, damaged, title, firstPrompt, route } = await factsOf(log, file.path, reach)
    if (header && !prompted && !damaged) return undefined
    let hint: Problem | undefined
    if (inSqlite) hint = sqliteHint
    else if (!header) hint = { key: 'dsh.noHeader', remedies: ['doctor'] }
    else if (header.raw.parentSession !== undefined) hint = { key: 'dsh.fork' }
    else if (route && (await isModelMissing(home, route))) {
      hint = { key: 'dsh.model-missing', values: { provider: route.provider, model: route.model } }
    }
    return known({ cwd, title: title ?? firstPrompt, updatedAt: lastTurnTime(log), archived, hint })
  }

  async function scan() {
    const problems: Problem[] = []
    const directories = foldersIn(await findRoot(), problems).flatMap((bucket) => foldersIn(bucket, problems))
    const files = oneEach(directories.flatMap((directory) => logIn(directory, problems) ?? []))
    const paths = new Set(files.map((file) => file.path))
    for (const path of factsByPath.keys()) if (!paths.has(path)) factsByPath.delete(path)
    locks = new Map(files.map((file) => [lockOf(file), file.sessionId]))
    return { files, problems: inSqlite ? [sqliteHint, ...problems] : problems }
  }

  return {
    get roots() {
      return [root, archive.path]
    },
    scan,

    affects(path) {
      if (path === archive.path) return 'titles'
      const names = namesBelow(root, path)
      if (!names || names.length > 3) return undefined
      const [, directory, name] = names
      if (directory === undefined) return 'unknown'
      if (name === lockName) return 'holders'
      return name === undefined || parseLogName(name) ? { sessionId: decodeSegment(directory) } : undefined
    },

    retitled: () => archive.outdated(),

    async locate(sessionId, knownPath) {
      const file = findLog(knownPath === undefined ? await findRoot() : root, sessionId, knownPath)
      if (file) locks?.set(lockOf(file), sessionId)
      return file
    },

    summarize: (file) => summarize(file, 'glance'),
    refine: (file) => summarize(file, 'all'),
    async page(file, before, bytes) {
      if (!(await isInSqlite())) return readPage(file, before, bytes)
      return { items: [eventItem(notice('sqlite', 'warning', sqliteHint))], end: readPage(file, before, 1).end }
    },
    after: async (file, from) => readAfter(file, from),

    offsetsMatching: async (file, pattern) => ((await isInSqlite()) ? undefined : offsetsMatching(file, pattern)),
    textsAt,
    itemsAt: async (file, offsets) => itemsAt(file, offsets),

    // Only ever shown: dsh restores both by itself.
    async setup(file) {
      if (generationHint(file.path)) return {}
      using log = new Log(file.path)
      const { route, mode } = await factsOf(log, file.path, 'all')
      return known({ model: route?.model, mode })
    },

    async image(_file, locator) {
      const image = parseLocator(locator)
      const path = image && join(home, 'attachments/v1/objects', image.hash.slice(0, 2), image.hash)
      const data = path && (await readFile(path).catch(() => undefined))
      if (!image || !data) throw new Failure({ key: 'dsh.imageGone' })
      return { mimeType: image.mimeType, data }
    },

    async holders() {
      if (!locks) await scan()
      const sessions = locks ?? new Map<string, string>()
      const held = await lockHolders([...sessions.keys()])
      return Array.from(held, ([path, pid]) => ({ sessionId: sessions.get(path) ?? '', pid }))
    },
  }
}
