/** A session's options and quota, as the window shows them. */
import type * as acp from '@agentclientprotocol/sdk/unstable'
import type { Choice, QuotaMeter, SessionOption } from '../../../shared/live'
import { fields, records, string } from '../agents/logs/json'
import type { Adapter } from './adapter'

/** Stands for the modes of an agent that has no config options, which are set with `session/set_mode`. */
export const modesOption = 'session/set_mode'

/** Likewise for `models`, which ACP had in a draft and some agents still send. */
const modelsOption = 'session/set_model'

export function optionsOf(answer: acp.ResumeSessionResponse): SessionOption[] {
  return withConfig([...modesOf(answer), ...modelsOf(answer)], answer.configOptions ?? [])
}

/** Config options always come as a whole set. The modes and models stay, unless a config option has them too. */
export function withConfig(options: readonly SessionOption[], config: acp.SessionConfigOption[]): SessionOption[] {
  const configured = config.map(toOption)
  const others = options.filter(({ id }) => id === modesOption || id === modelsOption)
  return [...configured, ...others.filter((other) => !configured.some((option) => doubles(option, other)))]
}

/** Asks the agent, and gives what that does to the session's options. */
export async function changeOption(
  adapter: Adapter,
  sessionId: string,
  { id, value }: Pick<SessionOption, 'id' | 'value'>,
): Promise<(options: readonly SessionOption[]) => SessionOption[]> {
  if (id === modesOption || id === modelsOption) {
    const chosen = { [id === modesOption ? 'modeId' : 'modelId']: String(value) }
    await adapter.ask((agent) => agent.request<unknown>(id as string, { sessionId, ...chosen }))
    return (options) => withValue(options, id, String(value))
  }
  const typed = typeof value === 'boolean' ? { type: 'boolean' as const, value } : { value }
  const { configOptions } = await adapter.ask((agent) =>
    agent.request('session/set_config_option', { sessionId, configId: id, ...typed }),
  )
  return (options) => withConfig(options, configOptions)
}

export function withMode(options: readonly SessionOption[], value: string): SessionOption[] {
  return withValue(options, selectOf(options, 'mode')?.id, value)
}

/** A mode that is only shown, as an option with one choice. Modes that the adapter offers come first. */
export function withFixedMode(options: SessionOption[], id: string): SessionOption[] {
  const mode = selectOf(options, 'mode')
  if (mode && (mode.id !== modesOption || mode.choices.length > 1)) return options
  const modes = { currentModeId: id, availableModes: [{ id, name: id }] }
  return [...options.filter((option) => option !== mode), ...optionsOf({ modes })]
}

export function selectOf(options: readonly SessionOption[], category: 'mode' | 'model' | 'thought_level') {
  return options
    .filter((option) => option.type === 'select')
    .find((option) => (option.category ?? option.id) === category)
}

function withValue(options: readonly SessionOption[], id: string | undefined, value: string): SessionOption[] {
  return options.map((option) => (option.id === id && option.type === 'select' ? { ...option, value } : option))
}

/** An agent may also use its modes for something else, such as how hard it thinks. */
function doubles(option: SessionOption, other: SessionOption): boolean {
  if (option.category === other.category || option.id === other.category) return true
  const [values, otherValues] = [option, other].map((one) =>
    one.type === 'select' ? JSON.stringify(one.choices.map(({ value }) => value).sort()) : undefined,
  )
  return values === otherValues && option.value === other.value
}

/** Without a name, the window words an option by its category. */
function modesOf({ modes }: acp.ResumeSessionResponse): SessionOption[] {
  if (!modes) return []
  const choices = modes.availableModes.map((mode) => toChoice({ ...mode, value: mode.id }))
  return [{ id: modesOption, name: '', category: 'mode', type: 'select', value: modes.currentModeId, choices }]
}

function modelsOf(answer: acp.ResumeSessionResponse): SessionOption[] {
  const { currentModelId, availableModels } = fields(fields(answer).models)
  const choices = records(availableModels).flatMap((model) => {
    const value = string(model.modelId)
    return value ? { value, name: string(model.name) ?? value, description: string(model.description) } : []
  })
  const value = string(currentModelId)
  return value && choices.length > 0
    ? [{ id: modelsOption, name: '', category: 'model', type: 'select', value, choices }]
    : []
}

function toOption(option: acp.SessionConfigOption): SessionOption {
  const { id, name, description, category } = option
  const common = { id, name, description: description ?? undefined, category: category ?? undefined }
  if (option.type === 'boolean') return { ...common, type: 'boolean', value: option.currentValue }
  const choices = option.options.flatMap((entry) =>
    'group' in entry ? entry.options.map((choice) => ({ ...toChoice(choice), group: entry.name })) : toChoice(entry),
  )
  return { ...common, type: 'select', value: option.currentValue, choices }
}

function toChoice({ value, name, description }: acp.SessionConfigSelectOption): Choice {
  return { value, name, description: description ?? undefined }
}

export function quotaOf(pools: readonly acp.QuotaPool[]): QuotaMeter[] {
  return pools.flatMap((pool) =>
    pool.meters.flatMap(({ meterId, label, usedPercent, used, remaining, limit, resetsAt }) => {
      const counted = limit ? (remaining ?? limit - (used ?? NaN)) / limit : NaN
      const left = usedPercent == null ? counted : 1 - usedPercent / 100
      if (Number.isNaN(left)) return []
      return {
        label: label ?? pool.label ?? meterId,
        remaining: Math.min(1, Math.max(0, left)),
        resetsAt: Date.parse(resetsAt ?? '') || undefined,
      }
    }),
  )
}
