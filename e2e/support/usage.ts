/** For unit tests: what Rejoin makes of the model calls in a home folder, and rows as the agents log them. */
import { builtInAgents } from '../../src/main/host/agents/index.ts'
import { UsageReader } from '../../src/main/host/usage/reader.ts'
import { entriesOf, reportOf } from '../../src/main/host/usage/report.ts'
import type { UsageFilter } from '../../src/shared/usage.ts'

const directory = { place: (session) => session, find: async () => undefined }

export async function usageIn(home: string, filter: UsageFilter = {}, timeZone = 'UTC') {
  const environments = Object.fromEntries(builtInAgents.map(({ id }) => [id, { HOME: home }]))
  const reading = await new UsageReader(builtInAgents).read({ environments, timeZone, ...filter }, () => {})
  const entries = await entriesOf(reading, filter, directory)
  const report = await reportOf(reading, entries, { measure: 'tokens', sessionLimit: 100 }, directory)
  /** One figure of each session, by its id. */
  const bySession = (name: string) => Object.fromEntries(report.sessions.map((row) => [row.sessionId, row[name]]))
  return { ...report, bySession }
}
