import { expect, test } from 'vitest'
import { textPattern } from '../../../../shared/text-pattern'
import { caseless, gistOf, piecesOf } from './gist'
import { mayHold, probeOf, signatureOf } from './signature'

test('a signature is far smaller than its text, holds all of it, and little else', () => {
  const vocabulary = Array.from({ length: 2000 }, (_, index) => ((index + 1) * 2654435761).toString(36).slice(-7))
  const [held, absent] = [vocabulary.slice(0, 1000), vocabulary.slice(1000)]
  const whole = `${held.join(' ')} 竞态条件 `.repeat(10)
  const signature = signatureOf(gistOf([whole]))
  const passes = (word) => mayHold(signature, probeOf(piecesOf(word)))
  expect([...held, ...held.map((word) => word.slice(2, 6)), '态', '态条'].every(passes)).toBe(true)
  expect([...absent, '饕餮'].filter(passes).length).toBeLessThan(5)
  expect(signature.byteLength).toBeLessThan(whole.length / 8)
})

test('the cache treats as equal all letters that the pattern does', () => {
  const letters = Array.from({ length: 0x1f000 }, (_, code) => String.fromCodePoint(code))
    .join(' ')
    .match(/\p{Changes_When_Casemapped}/gu)
  const all = letters.join('')
  const apart = letters.filter((letter) =>
    all.match(textPattern(letter, 'g')).some((twin) => caseless(twin) !== caseless(letter)),
  )
  expect(apart).toEqual([])
})
