import type { Language, Translate } from '.'
import * as en from './en'

export function translatorOf(language: Language, catalogue: object): Translate {
  const message = (key: string) => {
    const found = key.split('.').reduce<unknown>((tree, name) => (tree as Record<string, unknown>)?.[name], catalogue)
    return typeof found === 'string' ? found : undefined
  }
  // Formatting the first number takes 8 ms, and those of the first screen need none.
  const spell = (value: string | number = '') =>
    typeof value === 'string' || /^\d{1,3}$/.test(`${value}`) ? `${value}` : value.toLocaleString(language)
  return (key, values = {}) => {
    // Both languages have at most these two plural forms.
    const template = message(key) ?? message(`${key}_${values.count === 1 ? 'one' : 'other'}`) ?? key
    return template.replaceAll(/\{\{(\w+)\}\}/g, (_, name: string) => spell(values[name]))
  }
}

export const english = translatorOf('en', en)

/** Chinese is loaded only for those who read it. */
export async function loadTranslator(language: Language): Promise<Translate> {
  return language === 'en' ? english : translatorOf(language, await import('./zh'))
}
