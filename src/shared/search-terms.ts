/**
 * Cuts what was typed into words and quoted phrases. A quote counts only at the outer edge of a word and as one of a
 * pair, so `say("hi")` and a stray quote are sought as they stand. Chinese puts no space after a phrase.
 */
const term = /["“]([^]+?)(?:”[,，、]?|"[,，、]?(?![^\s\p{sc=Han}]))|\S+/gu

/** In the order typed, without the phrases' quotes. */
export function termsOf(text: string): string[] {
  return Array.from(text.matchAll(term), ([word, phrase]) => phrase ?? word)
}
