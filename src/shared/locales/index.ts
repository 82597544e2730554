/**
 * The catalogue of every string that a person reads, a file per area and language.
 * `{{name}}` takes a value; numbers are grouped by thousands, so pass ids as strings.
 * A key with `_one` and `_other` forms is chosen by the value `count`.
 */
import * as en from './en'
import { translatorOf } from './translate'
import * as zh from './zh'

export type Language = 'en' | 'zh'

type Leaves<T> = {
  [Key in keyof T & string]: T[Key] extends string
    ? Key extends `${infer Stem}_${'one' | 'other'}`
      ? Stem
      : Key
    : `${Key}.${Leaves<T[Key]>}`
}[keyof T & string]

export type MessageKey = Leaves<typeof en>
export type Translate = (key: MessageKey, values?: Record<string, string | number>) => string

const catalogues: Record<Language, typeof en> = { en, zh }

export function translator(language: Language): Translate {
  return translatorOf(language, catalogues[language])
}
