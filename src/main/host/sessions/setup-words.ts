/** A session's setup as a person would say it, while its agent is not there to name the options. */
import type { SetupWords } from '../../../shared/ipc/sessions'
import type { SessionSetup } from '../../../shared/session'
import type { Agent } from '../agents/agent'

export function setupWords({ mode, model, effort }: SessionSetup, agent: Agent | undefined): SetupWords {
  const isNamed = (value: string | undefined): value is string => Boolean(value) && value !== 'default'
  return {
    mode: mode && (agent?.wordsFor?.('mode', mode) ?? asWords(mode)),
    model: isNamed(model) ? (agent?.wordsFor?.('model', model) ?? model) : undefined,
    effort: isNamed(effort) ? asWords(effort) : undefined,
  }
}

/** `acceptEdits` and `accept-edits` are both "Accept edits". */
function asWords(id: string): string {
  const words = id.replaceAll(/(?<=[a-z])(?=[A-Z])|[-_]/g, ' ').toLowerCase()
  return words.charAt(0).toUpperCase() + words.slice(1)
}
