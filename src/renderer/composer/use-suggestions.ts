import { useEffect, useState } from 'react'
import type { SlashCommand } from '../../shared/live'
import type { PromptBlock } from '../../shared/items'
import { type Outcome, settle } from '../../shared/problem'
import { call } from '../app/ipc'
import { say, t } from '../app/preferences'
import { baseName } from '../ui/format'
import { mentionedFile } from './attachments'
import { invocation, matchingCommands, mentionOf, type Token } from './completion'

export interface Suggestion {
  /** Replaces the word at the caret. */
  text: string
  label: string
  hint?: string
  description: string
  attachment?: PromptBlock
  /** Runs instead, and leaves the word as it is. */
  action?: () => void
}

export interface Suggestions {
  entries: Suggestion[]
  /** Why there are none. */
  note?: string
  /** They answer an earlier query, so they must not be picked by key. */
  stale?: boolean
}

/** `commands` is undefined until the agent has said which it has. */
export function useSuggestions(
  text: string,
  token: Token | undefined,
  cwd: string,
  commands: readonly SlashCommand[] | undefined,
  connect: (() => void) | undefined,
): Suggestions | undefined {
  const files = useFiles(cwd, token?.kind === 'file' ? token.query : undefined)
  if (token?.kind !== 'command') return files
  const typed = text.slice(token.start, token.end)
  if (!commands) {
    const offer = connect ? [{ text: '', label: t('composer.complete.connect'), description: '', action: connect }] : []
    return typed === '/' ? { entries: offer, note: t('composer.complete.notConnected') } : undefined
  }
  const entries = matchingCommands(commands, typed).map((command) => {
    const label = invocation(command)
    return { text: label, label, hint: command.hint, description: command.description }
  })
  return entries.length > 0 ? { entries } : undefined
}

/** The last answer stays on screen until the next is there, so the list does not flicker. */
function useFiles(cwd: string, query: string | undefined): Suggestions | undefined {
  const [found, setFound] = useState<{ cwd: string; query: string; outcome: Outcome<string[]> }>()
  useEffect(() => {
    if (query === undefined || !cwd) return undefined
    let current = true
    void settle(() => call('workspace.findFiles', { cwd, text: query })).then(
      (outcome) => current && setFound({ cwd, query, outcome }),
    )
    return () => {
      current = false
    }
  }, [cwd, query])
  if (query === undefined || !cwd) return undefined
  if (found?.cwd !== cwd) return { entries: [], note: t('common.loading'), stale: true }
  const stale = found.query !== query
  if ('problem' in found.outcome) return { entries: [], note: say(found.outcome.problem), stale }
  const entries = found.outcome.value.map((path): Suggestion => ({
    text: mentionOf(path),
    label: baseName(path),
    description: path.slice(0, -baseName(path).length),
    attachment: mentionedFile(cwd, path),
  }))
  return { entries, note: t('composer.complete.noFiles'), stale }
}
