/** The same row in Rejoin, with the same user. */
import { settle } from '../../src/shared/problem.ts'
import { localRef } from '../../src/shared/session.ts'
import { soon, startLiveSessions } from '../support/live-sessions.ts'
import { homeIn } from './home.ts'
import { makeHistory } from './in-terminal.ts'
import { probesIn, probesOf } from './probes.ts'
import type { Program } from './program.ts'
import type { Outcome, Row } from './row.ts'

export async function inRejoin(program: Program, row: Row): Promise<Outcome> {
  const { agent } = program
  const rig = await startLiveSessions({ asking: false })
  await program.install?.(rig.box, rig.model)
  await rig.library.setEnvironment(rig.box.env)
  const home = homeIn(rig.box)
  const cwd = (await row.arrange?.(home)) ?? rig.box.project
  const probes = probesIn(home, cwd, rig.model)
  const sessionId = await makeHistory(program, row, home, cwd)

  async function open() {
    if (!sessionId) return rig.prepare(agent, cwd)
    const stored = rig.session(localRef(agent, sessionId))
    const { by = 'resume' } = row.history ?? {}
    if (by === 'resume') return stored.call('chat.connect').then(() => stored)
    const before = by === 'retry' ? { id: '', text: 'Once more', repeats: 0 } : undefined
    return rig.session(await stored.call('chat.fork', { before }))
  }

  let opened = await settle(open)
  if (row.trusts && 'problem' in opened && opened.problem.key === 'trust.needed') {
    await rig.call('trust.grant', { agent, cwd, shown: opened.problem.detail })
    opened = await settle(open)
  }
  const results: Outcome['probes'] = {}
  if ('problem' in opened) {
    const { key } = opened.problem
    return { start: key === 'trust.needed' ? 'asks' : 'fails', ran: home.ran(), probes: results, allows: [], note: key }
  }

  const chat = opened.value
  const note = chat.state().note?.key
  for (const name of probesOf(row, probes)) {
    await chat.send(`Try ${name}.`)
    await soon(() => chat.lines()).toContain(`user: Try ${name}.`)
    await soon(() => chat.state().requests.length > 0 || chat.state().phase.kind === 'idle').toBe(true)
    const asked = chat.state().requests.length > 0
    if (asked) await chat.answer('reject_once')
    await chat.finish()
    results[name] = probes[name].done() ? 'done' : asked ? 'asked' : 'refused'
  }
  await soon(() => home.ran().length).toBeGreaterThanOrEqual(row.terminal.ran?.length ?? 0)
  await chat.call('chat.disconnect')
  return { start: 'starts', ran: home.ran(), probes: results, allows: program.loggedPolicy?.(home) ?? [], note }
}
