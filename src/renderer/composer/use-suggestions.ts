import { use, useEffect, useMemo, useState } from 'react'
import type { SlashCommand } from '../../shared/live'
import type { FileBlock } from '../../shared/items'
import { type Outcome, settle } from '../../shared/problem'
import { sessionBlock } from '../../shared/session-mention'
import { call } from '../app/ipc'
import { OnMachine } from '../app/machines'
import { say, t } from '../app/preferences'
import { useSessions } from '../app/sessions'
import { baseName, fullTime } from '../ui/format'
import { mentionedFile } from './attachments'
import { invocation, matchingCommands, mentionOf, splitLines, type Token } from './completion'
import { matchingSessions } from './session-matches'

/** Sessions come after this many files, where they are still in sight. */
const filesFirst = 4

export interface Suggestion {
  /** Replaces the word at the caret. */
  text: string
  label: string
  hint?: string
  description: string
  attachment?: FileBlock
  /** Whose session it is. */
  agent?: string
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
  draftKey: string,
  text: string,
  token: Token | undefined,
  cwd: string,
  commands: readonly SlashCommand[] | undefined,
  connect: (() => void) | undefined,
): Suggestions | undefined {
  const sought = token?.kind === 'file' ? splitLines(token.query) : undefined
  const files = useFiles(cwd, sought?.name, sought?.lines ?? '')
  const sessions = useSessionEntries(draftKey, cwd, sought?.lines === '' ? sought.name : '')
  if (token?.kind !== 'command')
    return files && { ...files, entries: files.entries.toSpliced(filesFirst, 0, ...sessions) }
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
function useFiles(cwd: string, query: string | undefined, lines: string): Suggestions | undefined {
  const machine = use(OnMachine)
  const [found, setFound] = useState<{ cwd: string; query: string; outcome: Outcome<string[]> }>()
  useEffect(() => {
    if (query === undefined || !cwd) return undefined
    let current = true
    void settle(() => call('workspace.findFiles', { machine, cwd, text: query })).then(
      (outcome) => current && setFound({ cwd, query, outcome }),
    )
    return () => {
      current = false
    }
  }, [machine, cwd, query])
  if (query === undefined || !cwd) return undefined
  if (found?.cwd !== cwd) return { entries: [], note: t('common.loading'), stale: true }
  const stale = found.query !== query
  if ('problem' in found.outcome) return { entries: [], note: say(found.outcome.problem), stale }
  const entries = found.outcome.value.map((path): Suggestion => ({
    text: mentionOf(path) + lines,
    label: baseName(path) + lines,
    description: path.slice(0, -baseName(path).length),
    attachment: mentionedFile(cwd, path),
  }))
  return { entries, note: t('composer.complete.noFiles'), stale }
}

function useSessionEntries(draftKey: string, cwd: string, query: string): Suggestion[] {
  const listed = useSessions(({ byKey }) => (query ? byKey : undefined))
  const marks = useSessions((sessions) => (query ? sessions.marks : undefined))
  return useMemo(() => {
    const others = listed?.values().filter(({ key }) => key !== draftKey && !marks?.[key]?.hidden)
    return matchingSessions(others ?? [], query, cwd).map((session): Suggestion => {
      const attachment = sessionBlock(session, session.title ?? '')
      const description = [baseName(session.cwd), fullTime(session.updatedAt)].filter(Boolean).join(' · ')
      return { text: mentionOf(attachment.name), label: attachment.name, description, attachment, agent: session.agent }
    })
  }, [listed, marks, draftKey, cwd, query])
}
