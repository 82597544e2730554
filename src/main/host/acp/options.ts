/** A session's options and quota, as the window shows them. */
import type * as acp from '@agentclientprotocol/sdk/unstable'
import type { Choice, QuotaMeter, SessionOption } from '../../../shared/live'

/** Stands for the modes of an agent that has no config options, which are set with `session/set_mode`. */
export const modesOption = 'session/set_mode'

export function optionsOf({ configOptions, modes }: acp.ResumeSessionResponse): SessionOption[] {
  const options = (configOptions ?? []).map(toOption)
  if (!modes || options.some(({ id, category }) => category === 'mode' || id === 'mode')) return options
  const choices = modes.availableModes.map((mode) => toChoice({ ...mode, value: mode.id }))
  // Without a name, the window words it by its category.
  return [
    ...options,
    { id: modesOption, name: '', category: 'mode', type: 'select', value: modes.currentModeId, choices },
  ]
}

/** Config options always come as a whole set, which leaves the modes as they were. */
export function withConfig(options: readonly SessionOption[], config: acp.SessionConfigOption[]): SessionOption[] {
  return [...config.map(toOption), ...options.filter(({ id }) => id === modesOption)]
}

export function withMode(options: readonly SessionOption[], value: string): SessionOption[] {
  const mode = selectOf(options, 'mode')
  return options.map((option) => (option === mode ? { ...mode, value } : option))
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
