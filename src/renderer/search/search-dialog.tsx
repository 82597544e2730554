import { useMemo, useState } from 'react'
import { create } from 'zustand'
import { isLeftBranch } from '../../shared/items'
import type { SearchMatch, SearchResult } from '../../shared/search'
import { agentName, t } from '../app/preferences'
import { useSessions } from '../app/sessions'
import { AgentSelect } from '../ui/agent-select'
import { baseName, relativeTime, shortPath } from '../ui/format'
import { Picker } from '../ui/picker'
import { ProblemNote } from '../ui/problem-note'
import { Select } from '../ui/select'
import { Switch } from '../ui/switch'
import { useNow } from '../ui/use-now'
import { goToHit } from './go-to-hit'
import { type Search, useSearch } from './use-search'

/** Kept while the dialog is closed, so that the reader can come back for the next hit. */
const useQuery = create(() => ({ text: '', agent: '', cwd: '', toolOutput: false }))

interface Hit {
  result: SearchResult
  match: SearchMatch
  /** The first of its session, which carries the session's name. */
  first: boolean
}

export function SearchDialog({ onClose }: { onClose: () => void }) {
  const { text, agent, cwd, toolOutput } = useQuery()
  const search = useSearch({ text, agent: agent || undefined, cwd: cwd || undefined, toolOutput })
  const hits = useMemo(
    () =>
      search.results.flatMap((result) =>
        result.matches.map((match, index): Hit => ({ result, match, first: index === 0 })),
      ),
    [search.results],
  )
  const [chosen, setChosen] = useState({ text, index: 0 })
  const now = useNow(60_000)

  function open({ result, match }: Hit) {
    onClose()
    void goToHit(result, match, { text: search.text, toolOutput })
  }

  return (
    <Picker
      title={t('command.search')}
      width="wide"
      placeholder={t('search.placeholder')}
      text={text}
      onText={(typed) => useQuery.setState({ text: typed })}
      busy={!search.done}
      stale={search.text !== text}
      notes={<Options search={search} />}
      items={hits}
      empty={t(
        !text ? 'search.hint' : !search.done ? 'search.searching' : toolOutput ? 'search.none' : 'search.noneYet',
      )}
      cursor={chosen.text === search.text ? Math.min(chosen.index, hits.length - 1) : 0}
      onCursor={(index) => setChosen({ text: search.text, index })}
      onPick={open}
      onClose={onClose}
      heading={({ result, first }) => first && <SessionHeading session={result} now={now} />}
      line={({ match }) => (
        <>
          <span className="w-14 shrink-0 text-xs text-faint">
            {t(`search.source.${sourceLabels[match.source] ?? 'other'}`)}
          </span>
          {match.under?.some(isLeftBranch) && (
            <span className="shrink-0 text-xs text-faint">{t('logs.leftBranch')}</span>
          )}
          <span className="truncate text-soft">
            {match.before}
            <mark className="rounded-xs">{match.match}</mark>
            {match.after}
          </span>
        </>
      )}
    />
  )
}

function Options({ search: { done, results, searched, total, problem } }: { search: Search }) {
  const { text, agent, cwd, toolOutput } = useQuery()
  return (
    <>
      <div className="flex items-center gap-1 border-b py-1 pr-4 pl-2 text-sm text-soft">
        <AgentSelect quiet value={agent} onChange={(value) => useQuery.setState({ agent: value })} />
        <FolderSelect value={cwd} />
        <label className="ml-2 flex shrink-0 items-center gap-2">
          <Switch checked={toolOutput} onChange={(checked) => useQuery.setState({ toolOutput: checked })} />
          {t('search.toolOutput')}
        </label>
        <span role="status" aria-busy={!done} className="ml-auto shrink-0 text-xs text-faint tabular-nums">
          {text && (done ? t('search.found', { count: results.length }) : t('search.progress', { searched, total }))}
        </span>
      </div>
      {problem && (
        <div className="p-2">
          <ProblemNote tone="waiting" problem={problem} />
        </div>
      )}
    </>
  )
}

function FolderSelect({ value }: { value: string }) {
  const [folders] = useState(() =>
    [...new Set([...useSessions.getState().byKey.values()].map((session) => session.cwd))].filter(Boolean).sort(),
  )
  const choices = [
    { value: '', name: t('search.allFolders') },
    ...folders.map((folder) => ({ value: folder, name: shortPath(folder) })),
  ]
  return (
    <Select
      quiet
      label={t('search.folder')}
      value={value}
      choices={choices}
      onChange={(cwd) => useQuery.setState({ cwd })}
      className="max-w-72"
    />
  )
}

function SessionHeading({ session: { title, agent, cwd, updatedAt }, now }: { session: SearchResult; now: number }) {
  return (
    <>
      <span className="flex-1 truncate font-medium">{title ?? t('common.untitled')}</span>
      <span className="shrink-0 text-xs text-faint">
        {[agentName(agent), baseName(cwd), relativeTime(updatedAt, now)].filter(Boolean).join(' · ')}
      </span>
    </>
  )
}

const sourceLabels: Partial<Record<SearchMatch['source'], 'title' | 'user' | 'message' | 'thought' | 'tool'>> = {
  title: 'title',
  user: 'user',
  message: 'message',
  thought: 'thought',
  tool_call: 'tool',
}
