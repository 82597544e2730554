import { create } from 'zustand'
import type { AgentAction, AgentChoice } from '../../shared/agents'
import type { Boot, Preferences } from '../../shared/ipc/desktop'
import type { Translate } from '../../shared/locales'
import { english, loadTranslator } from '../../shared/locales/translate'
import type { Sentence } from '../../shared/problem'
import { TaskQueue } from '../../shared/task-queue'

/** Filled from `app.boot` and `agents.list` before the first render. */
export const usePreferences = create(() => ({}) as Preferences & AgentChoice & Pick<Boot, 'platform' | 'home'>)

let translate = english
const applying = new TaskQueue()

export function applyPreferences(preferences: Preferences): Promise<void> {
  const { language } = preferences
  return applying.run(async () => {
    if (language !== usePreferences.getState().language) {
      translate = await loadTranslator(language)
      document.documentElement.lang = language === 'zh' ? 'zh-Hans' : language
    }
    usePreferences.setState(preferences)
  })
}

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
