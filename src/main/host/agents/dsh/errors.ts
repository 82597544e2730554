/** dsh's errors, each as a sentence with a next step. Its own words stay as the detail where they add something. */
import type { Problem } from '../../../../shared/problem'

/** The first match counts. A pattern's group is the sentence's `name`. */
const errors: [RegExp, Problem][] = [
  [/is already owned by an active write handle/, { key: 'dsh.held', remedies: ['retry'] }],
  [/session is already active/, { key: 'dsh.alreadyOpen', remedies: ['retry'] }],
  [/session is not resumable/, { key: 'dsh.notResumable' }],
  [/session cwd does not match/, { key: 'dsh.otherFolder', remedies: ['doctor'] }],
  [/a prompt is already in flight/, { key: 'dsh.busy', remedies: ['retry'] }],
  [/unknown session:/, { key: 'dsh.closed', remedies: ['reconnect'] }],
  [/no adapter registered for provider "(.*?)"/, { key: 'dsh.providerGone', remedies: ['retry'] }],
  [/has no configured model "(.*?)"/, { key: 'dsh.modelGone', remedies: ['retry'] }],
  [/corrupt (?:Zstandard )?session log|duplicate JSONL session id/, { key: 'dsh.storeDamaged', remedies: ['doctor'] }],
  [/no API key/, { key: 'dsh.noKey', remedies: ['settings'] }],
  [/turn failed:/, { key: 'dsh.turnFailed', remedies: ['retry'] }],
]

export function explain({ text }: { text: string }): Problem | undefined {
  for (const [pattern, problem] of errors) {
    const match = pattern.exec(text)
    if (!match) continue
    return { ...problem, values: { name: match[1] ?? '' }, detail: text.replace(/^(Invalid params|turn failed): /, '') }
  }
  return undefined
}
