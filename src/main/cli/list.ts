import { type Presence, type Standing, standingOf, standings } from '../../shared/presence'
import { known } from '../../shared/rows'
import { sessionKey, type SessionSummary } from '../../shared/session'
import type { Command } from './command'
import { sentence, sessionLine } from './output'
import { placesOf } from './scope'

export const run: Command = async ({ flags, environment, library, t, out }) => {
  const { scope, place, isNarrowed } = await placesOf(flags, environment)
  const limit = flags.limit ? Number(flags.limit) : undefined
  const { upserts, hints, presences } = await library.list(scope, flags.active || isNarrowed ? undefined : limit)
  const byKey = new Map(presences.map((presence) => [sessionKey(presence), presence]))
  const all = upserts.flatMap(place).map((session) => ({ session, presence: byKey.get(sessionKey(session)) }))
  const withStanding = (standing: Standing) => all.filter(({ presence }) => standingOf(presence, false) === standing)
  const listed = (flags.active ? standings.flatMap(withStanding) : all).slice(0, limit)

  for (const [agent, hint] of Object.entries(hints)) out.warn(`${agent}: ${sentence(hint, t)}`)
  const lead = (status = '') => (!flags.active ? '' : out.columns ? status.padEnd(9) : `${status}\t`)
  if (flags.json) out.json(listed.map(({ session, presence }) => withStatus(session, presence)))
  else if (listed.length === 0) out.warn(t('cli.noSessions'))
  else out.line(listed.map(({ session, presence }) => lead(presence?.status) + sessionLine(session, out, t)).join('\n'))
}

function withStatus(session: SessionSummary, presence: Presence | undefined): object {
  if (!presence) return session
  const { status, since, call, words } = presence
  const doing = call ? (call.command ?? call.title ?? call.paths?.join(', ') ?? call.name) : words
  return known({ ...session, status, since, doing })
}
