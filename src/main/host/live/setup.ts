/** A resumed session keeps its model, and is never more permissive than it was. */
import type { SessionOption } from '../../../shared/channel'
import { Failure, type Problem, settle } from '../../../shared/problem'
import type { SessionSetup } from '../../../shared/session'
import { selectOf, withFixedMode } from '../acp/options'
import type { LiveSession } from './live-session'

/** ACP does not rank modes. These are the names under which agents ask before every change. */
const askingModes = ['read-only', 'default', 'ask', 'manual', 'approve', 'plan']

/** Of two modes, neither can be called the stricter, so the mode is unknown. Only planning is below every other. */
export function safeMode(one: string | undefined, other: string | undefined): string | undefined {
  if (one === other) return one
  return one === 'plan' || other === 'plan' ? 'plan' : undefined
}

/** `another` is what another program has run the session with since. */
export function setupOf(options: readonly SessionOption[], another?: SessionSetup): SessionSetup {
  const [model, mode, effort] = (['model', 'mode', 'thought_level'] as const).map(
    (kind) => selectOf(options, kind)?.value,
  )
  return { model, effort, mode: another ? safeMode(mode, another.mode) : mode }
}

/** Fails when the mode cannot be set. A model that cannot be is only reported, so that the user can pick another. */
export async function restoreSetup(
  session: LiveSession,
  { model, mode, effort }: SessionSetup,
): Promise<Problem | undefined> {
  const { agent } = session.adapter
  const wanted = model !== undefined && (agent.forgetsModel || offers(session, 'model', model))
  const failure = wanted ? await choose(session, 'model', model) : undefined
  // The efforts and the modes on offer depend on the model.
  if (effort !== undefined && offers(session, 'thought_level', effort)) await choose(session, 'thought_level', effort)
  await setMode(session, mode)
  if (mode) session.learn({ options: withFixedMode(session.facts.options, mode) })
  return failure && { key: 'chat.modelGone', values: { agent: agent.name, model: model ?? '' }, detail: failure.detail }
}

/** A mode that is unknown, or not on offer, gives way to the strictest. */
export async function setMode(session: LiveSession, wanted: string | undefined): Promise<void> {
  const mode = [wanted, ...askingModes].find((value) => value !== undefined && offers(session, 'mode', value))
  const failure = mode === undefined ? undefined : await choose(session, 'mode', mode)
  if (!failure) return
  const values = { agent: session.adapter.agent.name, mode: mode ?? '' }
  throw new Failure({ key: 'chat.modeNotSet', values, detail: failure.detail, remedies: ['retry'] })
}

type Category = Parameters<typeof selectOf>[1]

function offers(session: LiveSession, category: Category, value: string): boolean {
  return selectOf(session.facts.options, category)?.choices.some((choice) => choice.value === value) ?? false
}

/** Goes by what the agent then reports, and not by its having agreed. */
async function choose(
  session: LiveSession,
  category: Category,
  value: string,
): Promise<{ detail?: string } | undefined> {
  const current = () => selectOf(session.facts.options, category)
  const option = current()
  if (!option || option.value === value) return undefined
  const outcome = await settle(() => session.setOption(option.id, value))
  if ('problem' in outcome) return outcome.problem
  return current()?.value === value ? undefined : {}
}
