/** Holds a session that carries on another's work to the other's mode. Where modes cannot be compared, the strictest counts. */
import type { HeldMode } from '../../../shared/ipc/handoff'
import { isOpen } from '../../../shared/live'
import { Failure } from '../../../shared/problem'
import { type SessionRef, sessionKey } from '../../../shared/session'
import { selectOf } from '../acp/options'
import { findAgent } from '../agents'
import { agentEnvironment } from '../agents/environment'
import { type Freedom, freedoms } from '../agents/freedom'
import { asksFirst } from '../live/setup'
import type { HostParts } from '../parts'

export type ModeParts = Pick<HostParts, 'liveSessions' | 'settings' | 'environment'>

export interface Rated {
  mode: string | undefined
  freedom: Freedom | undefined
}

export async function holdMode(host: ModeParts, ref: SessionRef, original: SessionRef): Promise<HeldMode> {
  const { liveSessions } = host
  const stateOf = (of: SessionRef) => liveSessions.states().find((state) => sessionKey(state) === sessionKey(of))
  const agent = findAgent(ref.agent, host.settings()).name
  const fresh = stateOf(ref)
  if (!fresh?.fresh || !isOpen(fresh))
    throw new Failure({ key: 'handoff.notReady', values: { agent }, remedies: ['retry'] })
  const rate = async (id: string, mode: string | undefined): Promise<Rated> => {
    return { mode, freedom: await freedomOf(host, id, mode, fresh.cwd) }
  }

  const live = stateOf(original)
  const options = isOpen(live) ? (live?.options ?? []) : []
  const mode = selectOf(options, 'mode')?.value ?? (await liveSessions.setup(original)).mode
  // Planning can be an option of its own, beside the mode.
  const plans = options.some(({ value }) => value === 'plan')
  const ceiling = plans ? 'plans' : mode === undefined ? undefined : (await rate(original.agent, mode)).freedom

  const option = selectOf(fresh.options, 'mode')
  const offered = await Promise.all(option?.choices.map(({ value }) => rate(ref.agent, value)) ?? [])
  const chosen = modeWithin(ceiling, await rate(ref.agent, option?.value), offered)
  if (option && chosen.mode !== undefined && chosen.mode !== option.value) {
    await liveSessions.handlers['chat.setOption']({ ...ref, id: option.id, value: chosen.mode })
    if (selectOf(stateOf(ref)?.options ?? [], 'mode')?.value !== chosen.mode) {
      throw new Failure({ key: 'chat.modeNotSet', values: { agent, mode: chosen.mode }, remedies: ['retry'] })
    }
  }
  return { name: option?.choices.find(({ value }) => value === chosen.mode)?.name, mayBeLooser: chosen.mayBeLooser }
}

/** The session's `own` mode if that will do, else the freest that will, else the strictest. Never a freer one than its own. */
export function modeWithin(ceiling: Freedom = 'asks', own: Rated, offered: Rated[]) {
  // Two agents that run commands within limits have different limits.
  const isWithin = ({ freedom }: Rated) =>
    ceiling === 'everything' || (freedom !== undefined && freedom !== 'runs' && rank(freedom) <= rank(ceiling))
  // A mode that is not on the scale may be stricter than any that acts unasked.
  const stricter = offered
    .filter(({ freedom }) => freedom !== undefined && rank(freedom) < rank(own.freedom ?? 'edits'))
    .sort((a, b) => rank(a.freedom) - rank(b.freedom))
  const { mode, freedom } = [...stricter, own].findLast(isWithin) ?? stricter[0] ?? own
  // An agent that cannot plan does nothing unasked either.
  return { mode, mayBeLooser: !isWithin({ mode, freedom }) && freedom !== 'asks' }
}

function rank(freedom: Freedom = 'everything'): number {
  return freedoms.indexOf(freedom)
}

/** An agent that does not say is taken by its modes' names, as it is when it is resumed. */
async function freedomOf(host: ModeParts, id: string, mode: string | undefined, cwd: string) {
  const permissions = await findAgent(id, host.settings()).permissions?.()
  if (permissions?.freedom)
    return permissions.freedom(mode, cwd, agentEnvironment(id, host.settings(), await host.environment()))
  return mode === 'plan' ? 'plans' : asksFirst(mode) ? 'asks' : undefined
}
