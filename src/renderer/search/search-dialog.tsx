import { useVirtualizer } from '@tanstack/react-virtual'
import { Search } from 'lucide-react'
import { useCallback, useMemo, useState } from 'react'
import { create } from 'zustand'
import type { SearchMatch, SearchResult } from '../../shared/search'
import { sessionKey } from '../../shared/session'
import { showSession } from '../app/navigation'
import { agentName, t } from '../app/preferences'
import { useSessions } from '../app/sessions'
import { jumpTo } from '../session/jump'
import { AgentSelect } from '../ui/agent-select'
import { Modal } from '../ui/dialog'
import { baseName, relativeTime, shortPath } from '../ui/format'
import { isEnter, movedIndex } from '../ui/list-keys'
import { ProblemNote } from '../ui/problem-note'
import { Select } from '../ui/select'
import { Spinner } from '../ui/spinner'
import { Switch } from '../ui/switch'
import { useNow } from '../ui/use-now'
import { useSearch } from './use-search'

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
  const cursor = chosen.text === search.text ? Math.min(chosen.index, hits.length - 1) : 0
  const [scroller, setScroller] = useState<HTMLElement | null>(null)
  const list = useVirtualizer({
    count: hits.length,
    getScrollElement: () => scroller,
    estimateSize: (index) => (hits[index]?.first ? 60 : 28),
    getItemKey: useCallback((index: number) => `${index} ${hits[index]?.first}`, [hits]),
    paddingEnd: 6,
  })
  const now = useNow(60_000)

  function open(hit: Hit | undefined) {
    if (!hit) return
    const { rowId, under } = hit.match
    onClose()
    if (rowId) jumpTo(hit.result, { rowId, under, text: search.text })
    else showSession(hit.result)
  }

  return (
    <Modal title={t('command.search')} width="wide" onClose={onClose}>
      <div className="flex items-center gap-2.5 border-b px-4">
        {search.done ? <Search aria-hidden size={16} className="text-faint" /> : <Spinner size={16} />}
        <input
          data-autofocus
          role="combobox"
          aria-label={t('command.search')}
          aria-expanded={hits.length > 0}
          aria-controls="search-results"
          aria-activedescendant={hits.length > 0 ? `hit-${cursor}` : undefined}
          placeholder={t('search.placeholder')}
          spellCheck={false}
          maxLength={1000}
          value={text}
          onFocus={(event) => event.target.select()}
          onChange={(event) => {
            useQuery.setState({ text: event.target.value })
            scroller?.scrollTo({ top: 0 })
          }}
          onKeyDown={(event) => {
            if (isEnter(event)) {
              event.preventDefault()
              if (search.text === text) open(hits[cursor])
            }
            const index = movedIndex(event, cursor, hits.length)
            if (index === undefined) return
            setChosen({ text: search.text, index })
            list.scrollToIndex(index)
          }}
          className="h-12 flex-1 text-lg outline-none"
        />
      </div>
      <div className="flex items-center gap-1 border-b py-1 pr-4 pl-2 text-sm text-soft">
        <AgentSelect quiet value={agent} onChange={(value) => useQuery.setState({ agent: value })} />
        <FolderSelect value={cwd} />
        <label className="ml-2 flex shrink-0 items-center gap-2">
          <Switch checked={toolOutput} onChange={(checked) => useQuery.setState({ toolOutput: checked })} />
          {t('search.toolOutput')}
        </label>
        <span role="status" aria-busy={!search.done} className="ml-auto shrink-0 text-xs text-faint tabular-nums">
          {text &&
            (search.done
              ? t('search.found', { count: search.results.length })
              : t('search.progress', { searched: search.searched, total: search.total }))}
        </span>
      </div>
      {search.problem && (
        <div className="p-2">
          <ProblemNote tone="waiting" problem={search.problem} />
        </div>
      )}
      {hits.length === 0 && (
        <div className="p-8 text-center text-faint">
          {search.problem ? (
            <ProblemNote problem={search.problem} />
          ) : (
            t(
              !text
                ? 'search.hint'
                : search.done
                  ? toolOutput
                    ? 'search.none'
                    : 'search.noneYet'
                  : 'search.searching',
            )
          )}
        </div>
      )}
      <div
        ref={setScroller}
        id="search-results"
        role="listbox"
        aria-label={t('search.results')}
        tabIndex={0}
        hidden={hits.length === 0}
        className="min-h-0 overflow-y-auto px-2"
      >
        <div className="relative" style={{ height: list.getTotalSize() }}>
          {list.getVirtualItems().map(({ index, start }) => {
            const hit = hits[index]
            return (
              hit && (
                <HitLine
                  key={`${sessionKey(hit.result)} ${index}`}
                  hit={hit}
                  id={`hit-${index}`}
                  top={start}
                  now={now}
                  selected={index === cursor}
                  onOpen={() => open(hit)}
                />
              )
            )
          })}
        </div>
      </div>
    </Modal>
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

interface HitProps {
  hit: Hit
  id: string
  top: number
  now: number
  selected: boolean
  onOpen: () => void
}

function HitLine({ hit: { result, match, first }, id, top, now, selected, onOpen }: HitProps) {
  return (
    // oxlint-disable-next-line jsx-a11y/click-events-have-key-events -- the keys are handled by the search field
    <div
      id={id}
      role="option"
      tabIndex={-1}
      aria-selected={selected}
      onClick={onOpen}
      className="group absolute w-full select-none"
      style={{ top }}
    >
      {first && (
        <div className="flex h-8 items-end gap-2 px-2 pb-1">
          <span className="truncate font-medium">{result.title ?? t('common.untitled')}</span>
          <span className="ml-auto shrink-0 text-xs text-faint">
            {[agentName(result.agent), baseName(result.cwd), relativeTime(result.updatedAt, now)]
              .filter(Boolean)
              .join(' · ')}
          </span>
        </div>
      )}
      <div className="flex h-7 items-center gap-3 rounded-md px-2 group-hover:bg-hover group-aria-selected:bg-selected">
        <span className="w-14 shrink-0 text-xs text-faint">
          {t(`search.source.${sourceLabels[match.source] ?? 'other'}`)}
        </span>
        <span className="truncate text-soft">
          {match.before}
          <mark className="rounded-xs">{match.match}</mark>
          {match.after}
        </span>
      </div>
    </div>
  )
}

const sourceLabels: Partial<Record<SearchMatch['source'], 'title' | 'user' | 'message' | 'thought' | 'tool'>> = {
  title: 'title',
  user: 'user',
  message: 'message',
  thought: 'thought',
  tool_call: 'tool',
}
