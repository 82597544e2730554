import { MessageSquarePlus } from 'lucide-react'
import { useEffect, useMemo, useState } from 'react'
import { isLeftBranch } from '../../shared/items'
import type { SearchMatch, SearchQuery, SearchResult } from '../../shared/search'
import { termsOf } from '../../shared/search-terms'
import { sessionKey, thisMachine } from '../../shared/session'
import { markdownPattern } from '../../shared/text-pattern'
import { call } from '../app/ipc'
import { useNavigation } from '../app/navigation'
import { agentName, t } from '../app/preferences'
import { report } from '../app/toasts'
import { addSessionToMessage } from '../composer/mention-session'
import { ExpiryMark } from '../expiry/expiry-mark'
import { offerToKeep } from '../expiry/store'
import { baseName, relativeTime } from '../ui/format'
import { Picker } from '../ui/picker'
import { useNow } from '../ui/use-now'
import { goToHit, soughtIn } from './go-to-hit'
import { SearchFilters } from './search-filters'
import { queryOf, useSearchForm } from './search-form'
import { useSteadyOrder } from './steady-order'
import { type Search, useSearch } from './use-search'

interface Hit {
  result: SearchResult
  match: SearchMatch
  /** The first of its session, which carries the session's name. */
  first: boolean
}

export function SearchDialog({ onClose }: { onClose: () => void }) {
  const form = useSearchForm()
  const search = useSearch(queryOf(form))
  const { query } = search
  // What fails here fails the search too, which says so.
  useEffect(() => void call('search.prepare').catch(() => {}), [])
  // Both count only for the results that they were made on.
  const [pointedIn, setPointedIn] = useState<SearchQuery>()
  const [chosen, setChosen] = useState<{ query?: SearchQuery; index: number }>({ index: 0 })
  const cursor = chosen.query === query ? chosen.index : 0
  const results = useSteadyOrder(search, pointedIn === query || cursor > 0)
  const hits = useMemo(
    () =>
      results.flatMap((result) => result.matches.map((match, index): Hit => ({ result, match, first: index === 0 }))),
    [results],
  )
  const words = useMemo(() => anyOf(termsOf(query?.text ?? '')), [query])
  const inView = useNavigation(({ screen }) => (screen.kind === 'session' ? sessionKey(screen.ref) : undefined))
  const now = useNow(60_000)

  function open({ result, match }: Hit) {
    onClose()
    void goToHit(result, match, { text: soughtIn(match, query?.text ?? ''), toolOutput: query?.toolOutput })
    offerToKeep([result])
  }

  return (
    <Picker
      title={t('command.search')}
      width="wide"
      placeholder={t('search.placeholder')}
      text={form.text}
      onText={(text) => useSearchForm.setState({ text })}
      busy={!search.done}
      stale={search.isStale}
      notes={
        <>
          <SearchFilters search={search} />
          <Unanswered {...search} />
        </>
      }
      items={hits}
      empty={whyEmpty(search)}
      cursor={Math.max(0, Math.min(cursor, hits.length - 1))}
      onCursor={(index) => setChosen({ query, index })}
      onPointed={(isPointed) => setPointedIn(isPointed ? query : undefined)}
      onPick={open}
      onClose={onClose}
      action={{
        icon: MessageSquarePlus,
        label: t('search.addToMessage'),
        isFor: ({ result }) => sessionKey(result) !== inView,
        run({ result }) {
          onClose()
          addSessionToMessage(result).catch(report)
        },
      }}
      heading={({ result, first }) => first && <SessionHeading session={result} now={now} />}
      line={({ match }) => <HitLine match={match} words={words} />}
    />
  )
}

function Unanswered({ done, unanswered = [], unsearched = [] }: Search) {
  const notes = [
    done && unanswered.length > 0 && t('machines.notAnswered', { machines: unanswered.join(', ') }),
    unsearched.length > 0 && t('machines.notSearched', { machines: unsearched.join(', ') }),
  ]
  return (
    <p className="order-last shrink-0 border-t px-4 py-1.5 text-sm text-waiting empty:hidden">
      {notes.filter(Boolean).join(' ')}
    </p>
  )
}

function whyEmpty({ done, query }: Search): string {
  if (!done) return t('search.searching')
  if (!query) return t('search.hint')
  const { text, toolOutput, agent, cwd, since, until, from, edited } = query
  if (since !== undefined && until !== undefined && until <= since) return t('search.backwardDays')
  const isFiltered = [agent, cwd, since, until, from].some((filter) => filter !== undefined)
  if (edited && !text && !isFiltered) return t('search.noneEdited')
  return t(toolOutput || isFiltered || edited ? 'search.none' : 'search.noneYet')
}

function anyOf(terms: string[]): RegExp | undefined {
  const sources = terms.sort((a, b) => b.length - a.length).map((term) => markdownPattern(term).source)
  return terms.length > 0 ? new RegExp(sources.join('|'), 'giu') : undefined
}

function HitLine({ match, words }: { match: SearchMatch; words?: RegExp }) {
  return (
    <>
      <span className="w-14 shrink-0 text-xs text-faint">
        {t(`search.source.${sourceLabels[match.source] ?? 'other'}`)}
      </span>
      {match.under?.some(isLeftBranch) && <span className="shrink-0 text-xs text-faint">{t('logs.leftBranch')}</span>}
      <span className="truncate text-soft">
        <Marked text={match.before} words={words} />
        <mark className="rounded-xs">{match.match}</mark>
        <Marked text={match.after} words={words} />
      </span>
    </>
  )
}

function Marked({ text, words }: { text: string; words?: RegExp }) {
  let end = 0
  const parts = Array.from(words ? text.matchAll(words) : [], ({ index, 0: word }) => [
    text.slice(end, index),
    <mark key={index} className="rounded-xs">
      {text.slice(index, (end = index + word.length))}
    </mark>,
  ])
  return [...parts.flat(), text.slice(end)]
}

function SessionHeading({ session, now }: { session: SearchResult; now: number }) {
  const { machine, title, agent, cwd, updatedAt } = session
  return (
    <>
      <span className="flex-1 truncate font-medium">{title ?? t('common.untitled')}</span>
      <span className="flex shrink-0 gap-1.5 text-xs text-faint">
        <ExpiryMark session={session} now={now} />
        {[agentName(agent), machine !== thisMachine && machine, baseName(cwd), relativeTime(updatedAt, now)]
          .filter(Boolean)
          .join(' · ')}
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
