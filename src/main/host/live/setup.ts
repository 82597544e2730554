/** Gives a session its model and mode. A resumed one keeps its model, and is never more permissive than it was. */
import type { SessionOption } from '../../../shared/live'
import { Failure, type Problem, settle } from '../../../shared/problem'
import type { SessionSetup } from '../../../shared/session'
import { selectOf, withFixedMode } from '../acp/options'
import type { AgentSession } from './agent-session'

/** ACP does not rank modes. These are the names under which agents ask before every change. */
const askingModes = ['read-only', 'default', 'ask', 'manual', 'approve', 'plan']

/** The agent agreed to a choice, and then reported another. */
const otherValue = {}

export const setupCategories = ['model', 'mode', 'thought_level'] as const

export function asksFirst(mode: string | undefined): boolean {
  return askingModes.some((asking) => asking === mode)
}

/** Of two modes, neither can be called the stricter, so the mode is unknown. Only planning is below every other. */
export function safeMode(one: string | undefined, other: string | undefined): string | undefined {
  if (one === other) return one
  // Some agents name their modes by places in ACP's documentation.
  return [one, other].find((mode) => /(^|#)plan$/.test(mode ?? ''))
}

/** The mode that a log names, also if it has lapsed. */
export function loggedMode({ mode, lapsedMode }: SessionSetup): string | undefined {
  return mode ?? lapsedMode
}

export function setupOf(options: readonly SessionOption[]): SessionSetup {
  const [model, mode, effort] = setupCategories.map((category) => selectOf(options, category)?.value)
  return { model, effort, mode, chosen: true }
}

/** A model that cannot be set is only reported, so that the user can pick another. */
export async function restoreModel(
  session: AgentSession,
  { model, effort }: SessionSetup,
): Promise<Problem | undefined> {
  const { agent } = session.adapter
  const wanted = model !== undefined && (agent.forgetsModel || offers(session, 'model', model))
  const failure = wanted ? await choose(session, 'model', model) : undefined
  // The efforts on offer depend on the model.
  if (effort !== undefined && offers(session, 'thought_level', effort)) await choose(session, 'thought_level', effort)
  return failure && { key: 'chat.modelGone', values: { agent: agent.name, model: model ?? '' }, detail: failure.detail }
}

/**
 * A mode that is unknown, not on offer, or answered with another gives way to the strictest, and the result says so.
 * Fails when that cannot be set either.
 */
export async function setMode(session: AgentSession, wanted: string | undefined): Promise<Problem | undefined> {
  if (wanted !== undefined && wanted === selectOf(session.facts.options, 'mode')?.value) return undefined
  const strictest = askingModes.find((mode) => offers(session, 'mode', mode))
  const first = wanted !== undefined && offers(session, 'mode', wanted) ? wanted : strictest
  if (first === undefined) {
    if (wanted) session.learn({ options: withFixedMode(session.facts.options, wanted) })
    return undefined
  }
  let failure = await choose(session, 'mode', first)
  const fallsBack = failure === otherValue && strictest !== undefined && !asksFirst(first)
  if (fallsBack) failure = await choose(session, 'mode', strictest)
  const values = { agent: session.adapter.agent.name, mode: first }
  if (failure) throw new Failure({ key: 'chat.modeNotSet', values, detail: failure.detail, remedies: ['retry'] })
  if (wanted === undefined) return { key: 'permissions.modeUnknown' }
  return first === wanted && !fallsBack ? undefined : { key: 'permissions.modeUnavailable', values: { mode: wanted } }
}

type Category = Parameters<typeof selectOf>[1]

function offers(session: AgentSession, category: Category, value: string): boolean {
  return selectOf(session.facts.options, category)?.choices.some((choice) => choice.value === value) ?? false
}

/** Goes by what the agent then reports, and not by its having agreed. */
async function choose(
  session: AgentSession,
  category: Category,
  value: string,
): Promise<{ detail?: string } | undefined> {
  const current = () => selectOf(session.facts.options, category)
  const option = current()
  if (!option || option.value === value) return undefined
  const outcome = await settle(() => session.setOption(option.id, value))
  if ('problem' in outcome) return outcome.problem
  return current()?.value === value ? undefined : otherValue
}
