/** OpenCode's sessions, from its database. */
import { oneLine } from '../../../../shared/printable'
import { known } from '../../../../shared/rows'
import type { SessionSetup } from '../../../../shared/session'
import { titleWithoutBrief } from '../../../../shared/session-mention'
import type { Environment } from '../../environment'
import { fields, string } from '../logs/json'
import { promptTitle } from '../logs/summary'
import type { SessionSource } from '../source'
import type { Snapshot } from './database'
import { History, imageAt } from './history'
import { itemsOf } from './items'
import { dataFolder } from './places'
import { Programs } from './presence'
import { candidateSearch } from './search'
import { cwdOf, findSession, type Session, sessionRow } from './sessions'
import { listSessions, olderSessions, openDatabase } from './store'
import { lastKey, walk } from './tables'
import { watchSession, watchSessions } from './watch'

/** What a session is called until the model has given it a title. A fork's number follows. */
const placeholder = /^(?:New|Child) session - \d{4}-[\d:.TZ-]+/
const largeMessages = 1000

export function createSource(environment: Environment): SessionSource<Session> {
  const database = openDatabase(environment)
  const folder = dataFolder(environment)
  const programs = new Programs(database, folder)
  const reading = <T>({ sessionId }: Session, work: (history: History) => T) =>
    database.read((snapshot) => work(new History(snapshot, sessionId)))

  return {
    identity: database.path,
    places: [folder],
    search: candidateSearch(database),
    page: async (session, before, budget) => reading(session, (history) => history.page(before, budget)),
    image: async ({ sessionId }, locator) => database.read((snapshot) => imageAt(snapshot, sessionId, locator)),
    setup: async ({ sessionId }) => database.read((snapshot) => setupOf(snapshot, sessionId)),
    holders: () => programs.holders(),
    observe: async (holders) => programs.observe(holders),
    watchSession: (session, listener, signal) => watchSession(database, session, listener, signal),

    async list() {
      const { sessions, problems } = await listSessions(database, ({ parentId }) => parentId === null)
      const older = problems.length === 0 && olderSessions(database, folder)
      return { sessions, problems: older ? [older] : problems }
    },

    async locate(sessionId) {
      if (!sessionId.startsWith('ses') || !database.exists) return undefined
      return database.read((snapshot) => {
        const session = findSession(snapshot, sessionId)
        const sql = `SELECT 1 FROM message WHERE session_id = ? LIMIT 1 OFFSET ${largeMessages}`
        return session && { ...session, isLarge: snapshot.get(sql, sessionId) !== undefined }
      })
    },

    async summarize(session) {
      const { row, spokenAt } = session
      // Opening a session is enough for OpenCode to store it.
      if (spokenAt === undefined && row.revert === null) return undefined
      const title = row.title.replace(placeholder, () => promptTitle(reading(session, (all) => all.opening())) ?? '')
      return known({
        cwd: cwdOf(row),
        title: oneLine(titleWithoutBrief(title)) || undefined,
        archived: row.archivedAt ? true : undefined,
        updatedAt: spokenAt && Math.max(spokenAt, row.createdAt),
      })
    },

    async after(session, from) {
      const news = database.read((snapshot) =>
        sessionRow(snapshot, session.sessionId) ? new History(snapshot, session.sessionId).after(from) : 'stale',
      )
      return news === 'stale' ? news : { items: news.messages.flatMap(itemsOf), end: news.end, more: news.more }
    },

    async watch(listener, signal) {
      watchSessions(database, listener, signal)
      programs.watch(() => void listener('holders'), signal)
    },
  }
}

/** As in the terminal program, that of the last prompt, undone or not. OpenCode's word for a mode is an agent. */
function setupOf(snapshot: Snapshot, sessionId: string): SessionSetup {
  const { info } = walk(snapshot, sessionId, lastKey, 'back').find((head) => head.info?.role === 'user') ?? {}
  if (!info) return {}
  const { providerID, modelID, variant } = fields(info.model)
  return known({
    model: modelID ? `${string(providerID)}/${string(modelID)}` : undefined,
    mode: string(info.agent),
    effort: string(variant ?? info.variant),
  })
}
