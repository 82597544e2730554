import type { Command } from './command'
import { sentence, sessionLine } from './output'
import { scopeOf } from './scope'

export const run: Command = async ({ flags, library, t, out }) => {
  const { upserts: sessions, hints } = await library.list(
    await scopeOf(flags),
    flags.limit ? Number(flags.limit) : undefined,
  )
  for (const [agent, hint] of Object.entries(hints)) out.warn(`${agent}: ${sentence(hint, t)}`)
  if (flags.json) out.json(sessions)
  else if (sessions.length === 0) out.warn(t('cli.noSessions'))
  else out.line(sessions.map((session) => sessionLine(session, out, t)).join('\n'))
}
