/** The settings, and what follows from them for the whole app: language, theme and the agents' names. */
import { isDeepStrictEqual } from 'node:util'
import { app, nativeTheme } from 'electron'
import type { Preferences } from '../../shared/ipc/desktop'
import { type Language, type Translate, translator } from '../../shared/locales'
import type { Settings } from '../../shared/settings'
import { listAgents } from '../host'
import type { StoredFile } from '../storage/stored-file'

type Listener = (previous: Settings) => void

export class AppPreferences {
  readonly #file: StoredFile<Settings>
  readonly #listeners: Listener[] = []
  readonly #translators: Partial<Record<Language, Translate>> = {}

  constructor(file: StoredFile<Settings>) {
    this.#file = file
  }

  get language(): Language {
    const { language } = this.#file.value
    if (language !== 'system') return language
    const spoken = app.getPreferredSystemLanguages().find((tag) => /^(en|zh)/i.test(tag))
    return /^zh/i.test(spoken ?? app.getLocale()) ? 'zh' : 'en'
  }

  readonly t: Translate = (key, values) => {
    const { language } = this
    return (this.#translators[language] ??= translator(language))(key, values)
  }

  current(): Preferences {
    const settings = this.#file.value
    return { settings, language: this.language }
  }

  agentName(id: string): string {
    return listAgents(this.#file.value).find((agent) => agent.id === id)?.name ?? id
  }

  onChange(listener: Listener): void {
    this.#listeners.push(listener)
  }

  /** The settings hold even if they cannot be written. */
  save(settings: Settings): Promise<void> {
    const previous = this.#file.value
    const saved = this.#file.set(settings)
    this.#announce(previous)
    return saved
  }

  /** Gives the file's path if nothing is wrong with it. */
  async reload(): Promise<string | undefined> {
    const previous = this.#file.value
    const path = await this.#file.reload()
    this.#announce(previous)
    return path
  }

  applyTheme(): void {
    nativeTheme.themeSource = this.#file.value.theme
  }

  #announce(previous: Settings): void {
    if (isDeepStrictEqual(previous, this.#file.value)) return
    this.applyTheme()
    for (const listener of this.#listeners) listener(previous)
  }
}
