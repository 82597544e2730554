import type { Language, Translate } from '.'

export function translatorOf(language: Language, catalogue: object): Translate {
  const messages = new Map(flatten(catalogue))
  return (key, values = {}) => {
    // Both languages have at most these two plural forms.
    const template = messages.get(key) ?? messages.get(`${key}_${values.count === 1 ? 'one' : 'other'}`) ?? key
    return template.replaceAll(/\{\{(\w+)\}\}/g, (_, name: string) => values[name]?.toLocaleString(language) ?? '')
  }
}

function flatten(tree: object, prefix = ''): [string, string][] {
  return Object.entries(tree).flatMap(([key, value]: [string, string | object]): [string, string][] =>
    typeof value === 'string' ? [[prefix + key, value]] : flatten(value, `${prefix}${key}.`),
  )
}
