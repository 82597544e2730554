import type { Language, Translate } from '.'
import * as en from './en'

export function translatorOf(language: Language, catalogue: object): Translate {
  const message = (key: string) => {
    const found = key.split('.').reduce<unknown>((tree, name) => (tree as Record<string, unknown>)?.[name], catalogue)
    return typeof found === 'string' ? found : undefined
  }
  return (key, values = {}) => {
    // Both languages have at most these two plural forms.
    const template = message(key) ?? message(`${key}_${values.count === 1 ? 'one' : 'other'}`) ?? key
    return template.replaceAll(/\{\{(\w+)\}\}/g, (_, name: string) => values[name]?.toLocaleString(language) ?? '')
  }
}

export const english = translatorOf('en', en)

/** Chinese is loaded only for those who read it. */
export async function loadTranslator(language: Language): Promise<Translate> {
  return language === 'en' ? english : translatorOf(language, await import('./zh'))
}
