/** What a row of a Claude Code log is, as far as the course of the conversation goes. */
import { type Fields, fields, records, string } from '../logs/json'

/** Something that the user or the model said or did. All other rows only accompany these. */
export function isSpeech(row: Fields = {}): boolean {
  return row.type === 'user' || row.type === 'assistant' || opensTurn(row)
}

/** A prompt, a command or a compaction. */
export function opensTurn(row: Fields = {}): boolean {
  if (row.type === 'system') return row.subtype === 'compact_boundary' || row.subtype === 'local_command'
  if (row.type === 'attachment') return fields(row.attachment).type === 'queued_command'
  if (row.type !== 'user' || row.isMeta === true || row.isCompactSummary === true) return false
  return !isResult(row) && !wordsOf(row).startsWith('[Request interrupted by user')
}

export function isResult(row: Fields = {}): boolean {
  return records(fields(row.message).content).some((block) => block.type === 'tool_result')
}

/** A `/` or `!` command, or its output. */
export function isCommand(row: Fields = {}): boolean {
  return row.type === 'user' && /^<(command|local-command|bash)-/.test(wordsOf(row))
}

/** Claude Code answers an interrupted turn itself when it resumes the session. */
export function isFiller(row: Fields = {}): boolean {
  return fields(row.message).model === '<synthetic>' && wordsOf(row) === 'No response requested.'
}

/** All rows of one reply have the same. */
export function replyIdOf(row: Fields = {}): unknown {
  return row.type === 'assistant' ? (fields(row.message).id ?? row.uuid) : undefined
}

export function wordsOf(row: Fields = {}): string {
  const { content } = fields(row.message)
  return (
    string(content) ??
    records(content)
      .map(({ text }) => string(text) ?? '')
      .join('')
  )
}
