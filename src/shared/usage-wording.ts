/** What the window and the command line both say of usage. */
import type { Language, Translate } from './locales'
import { type Quota, tokensIn, type UsageReport } from './usage'

/** What the logged cost leaves out. */
export function costNote(
  { total, agents }: Pick<UsageReport, 'total' | 'agents'>,
  nameOf: (agent: string) => string,
  t: Translate,
  language: Language,
): string {
  if (total.cost === undefined) return t('usage.cost.none')
  if (total.unpriced === 0) return t('usage.cost.whole')
  const lacking = agents
    .filter(({ unpriced }) => unpriced > 0)
    .map(({ agent, cost }) =>
      t(cost === undefined ? 'usage.cost.allOf' : 'usage.cost.someOf', { agent: nameOf(agent) }),
    )
  const share = percentOf(total.unpriced / tokensIn(total))
  return t('usage.cost.part', { share, agents: new Intl.ListFormat(language).format(lacking) })
}

/** Only nothing is 0%, and only all is 100%. */
export function percentOf(share: number): string {
  if (share > 0 && share < 0.005) return '<1%'
  return share < 1 && share >= 0.995 ? '>99%' : `${Math.round(share * 100)}%`
}

export function quotaName({ name, windowMinutes }: Pick<Quota, 'name' | 'windowMinutes'>, t: Translate): string {
  // Codex has reported windows a minute short, such as 299.
  const hours = Math.round((windowMinutes ?? 0) / 60)
  let window = t('usage.quota.limit')
  if (hours === 7 * 24) window = t('usage.quota.weekly')
  else if (hours > 0 && hours % 24 === 0) window = t('usage.quota.days', { count: hours / 24 })
  else if (hours > 0) window = t('usage.quota.hours', { count: hours })
  return name ? `${name} · ${window}` : window
}
