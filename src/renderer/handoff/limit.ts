/** Tells a turn that failed on a rate limit or a spent quota. ACP has no code for that, so it goes by the words. */
import type { Problem } from '../../shared/problem'
import type { Row } from '../../shared/rows'

const limitWords = new RegExp(
  [
    '\\b429\\b',
    'too many requests',
    '(?:rate|usage|spend|spending|session|weekly|daily|monthly|hour)[ _-]?limit',
    '(?:hit|reached|exceeded) your [\\w -]{0,30}limit',
    'quota',
    'resource[ _]exhausted',
    'exhausted your capacity',
    'insufficient[ _](?:balance|credits?|funds)',
    'credit balance',
    'out of (?:extra )?(?:usage|credits)',
  ].join('|'),
  'i',
)

export function isLimit({ detail = '', values }: Problem): boolean {
  return limitWords.test(`${detail} ${values?.cause ?? ''}`)
}

/** `rows` are those of the latest turn. An agent can give the cause as its last message instead. */
export function endedAtLimit(rows: readonly Row[]): boolean {
  const end = rows.findLastIndex(({ type, parent }) => parent === undefined && type !== 'notice' && type !== 'injected')
  const [before, result] = [rows[end - 1], rows[end]]
  if (result?.type !== 'turn_result' || result.stopReason !== 'failed') return false
  const { problem } = result
  if (problem?.detail ?? problem?.values?.cause) return isLimit(problem)
  return before?.type === 'message' && limitWords.test(before.text.slice(-2000))
}
