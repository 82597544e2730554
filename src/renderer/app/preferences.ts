import { create } from 'zustand'
import type { AgentAction, AgentChoice } from '../../shared/agents'
import type { Boot, Preferences } from '../../shared/ipc/desktop'
import { type Translate, translator } from '../../shared/locales'
import type { Sentence } from '../../shared/problem'

/** Filled from `app.boot` and `agents.list` before the first render. */
export const usePreferences = create(() => ({}) as Preferences & AgentChoice & Pick<Boot, 'platform' | 'home'>)

let translate = translator('en')

usePreferences.subscribe(({ language }, previous) => {
  if (language === previous.language) return
  translate = translator(language)
  document.documentElement.lang = language === 'zh' ? 'zh-Hans' : language
})

/** Call it while rendering, never at import: the app is mounted afresh when the language changes. */
export const t: Translate = (key, values) => translate(key, values)

export function say({ key, values }: Sentence): string {
  return t(key, values)
}

export function agentName(id: string): string {
  const { agents, absentAgents } = usePreferences.getState()
  return [...agents, ...absentAgents].find((agent) => agent.id === id)?.name ?? id
}

/** What is not known yet is offered, and a refusal is explained. */
export function agentCan(
  id: string,
  action: AgentAction,
  { agents }: AgentChoice = usePreferences.getState(),
): boolean {
  return !agents.find((agent) => agent.id === id)?.lacks?.includes(action)
}
