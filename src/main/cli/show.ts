import { parseLink } from '../../shared/links'
import { Failure } from '../../shared/problem'
import type { SessionSummary } from '../../shared/session'
import { isWithin } from '../paths'
import { readItems } from '../host/library/read-all'
import type { Command, Invocation } from './command'
import { sentence } from './output'
import { placesOf, scopeOf } from './scope'

export const run: Command = async (invocation) => {
  const { flags, library, language, t, out } = invocation
  const session = await named(invocation)
  if (session.hint) out.warn(sentence(session.hint, t))
  if (flags.context) await showContext(session, invocation)
  else if (flags.json) out.json(await readItems((before) => library.page(session, before)))
  else out.line((await library.markdown(session, language)).trimEnd())
}

async function showContext(
  logged: SessionSummary,
  { flags, library, environment, byAgent, t, out }: Invocation,
): Promise<void> {
  const { contextReport, contextText } = await import('../host/inspector/report')
  const [session = logged] = (await placesOf({}, environment)).place(logged)
  const { scope, place } = await placesOf({ cwd: session.cwd }, environment)
  const neighbours = session.cwd ? (await library.list(scope)).upserts.flatMap(place) : []
  const report = await contextReport(session, neighbours, environment, byAgent)
  if (flags.json) out.json(report)
  else out.line(contextText(report, t))
}

async function named({ operands: [typed = ''], flags, library }: Invocation): Promise<SessionSummary> {
  const linked = parseLink(typed)
  const { agent, cwd } = await scopeOf(flags)
  const session = linked && (await library.find(linked.sessionId, agent ?? linked.agent))
  if (session && (cwd === undefined || isWithin(session.cwd, cwd))) return session
  throw new Failure({ key: 'cli.unknownSession', values: { id: typed } })
}
