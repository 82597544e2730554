import { create } from 'zustand'
import type { Boot, Preferences } from '../../shared/ipc/desktop'
import { type Translate, translator } from '../../shared/locales'
import type { Sentence } from '../../shared/problem'

/** Filled from `app.boot` before the first render. */
export const usePreferences = create(() => ({}) as Preferences & Pick<Boot, 'platform' | 'home'>)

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
  return usePreferences.getState().agents.find((agent) => agent.id === id)?.name ?? id
}
