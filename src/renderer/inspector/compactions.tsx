import { clsx } from 'clsx'
import { ArrowUpRight } from 'lucide-react'
import { createContext, use, useMemo } from 'react'
import type { CompactionFacts } from '../../shared/inspector/facts'
import { compactionTitle, percent, summaryCost } from '../../shared/inspector/wording'
import { rowId } from '../../shared/rows'
import type { SessionSummary } from '../../shared/session'
import { call } from '../app/ipc'
import { t } from '../app/preferences'
import { jumpTo } from '../session/jump'
import { useView } from '../session/view'
import { IconButton } from '../ui/button'
import { compactNumber } from '../ui/format'
import { Markdown } from '../ui/markdown/markdown'
import { Message } from './message'
import { Disclosure, Loaded, LongList, Note, Section, Tag } from './parts'
import { markerOf } from './places'

/** By row id. */
const AllCompactions = createContext<ReadonlyMap<string, CompactionFacts>>(new Map())

export function CompactionsSection({
  session,
  compactions,
}: {
  session: SessionSummary
  compactions: CompactionFacts[]
}) {
  const byId = useMemo(
    () => new Map(compactions.map((compaction) => [rowId({ type: 'compaction', id: compaction.id }), compaction])),
    [compactions],
  )
  return (
    <Section title={t('inspector.compactions.title')}>
      {compactions.length === 0 ? (
        <Note>{t('inspector.compactions.empty')}</Note>
      ) : (
        <AllCompactions value={byId}>
          <LongList entries={compactions.toReversed()}>
            {(compaction) => <CompactionEntry key={compaction.id} session={session} compaction={compaction} />}
          </LongList>
        </AllCompactions>
      )}
    </Section>
  )
}

interface Props {
  session: SessionSummary
  compaction: CompactionFacts
}

function CompactionEntry({ session, compaction }: Props) {
  const { number, tokens, summaryCall, inherited, error } = compaction
  return (
    <Disclosure
      line={
        <>
          <span className="min-w-5 shrink-0 text-sm text-faint tabular-nums">
            {number !== undefined && `#${number}`}
          </span>
          <span className={clsx('flex-1 truncate', number === undefined && 'text-failed')}>
            {compactionTitle(compaction, t)}
          </span>
          {inherited && <Tag>{t('inspector.compactions.inherited')}</Tag>}
          {summaryCall?.paidAgain && <Tag tone="waiting">{t('inspector.compactions.paidAgain')}</Tag>}
          {summaryCall && <Tag>{t('inspector.compactions.cacheHit', { percent: percent(summaryCall.cacheHit) })}</Tag>}
          <span className="min-w-24 shrink-0 text-right text-sm text-faint tabular-nums">
            {tokens !== undefined && t('inspector.compactions.size', { tokens: compactNumber(tokens) })}
          </span>
        </>
      }
      actions={
        <IconButton
          icon={ArrowUpRight}
          label={t('inspector.showInTranscript')}
          onClick={() => jumpTo(session, { rowId: markerOf(compaction, useView.getState().transcript) })}
        />
      }
    >
      {error && <p className="wrap-anywhere text-soft">{error}</p>}
      {number === undefined ? (
        <Note>{t('inspector.compactions.failedNote')}</Note>
      ) : (
        <Content session={session} compaction={compaction} />
      )}
    </Disclosure>
  )
}

function Content({ session, compaction }: Props) {
  const compactions = use(AllCompactions)
  const cost = summaryCost(compaction, t)
  return (
    <Loaded
      id={`${compaction.id} ${compaction.title}`}
      load={() => call('inspector.compaction', { id: compaction.id })}
    >
      {({ summary, originals }) => (
        <>
          {cost && <Note>{cost}</Note>}
          {summary ? (
            <div tabIndex={0} className="max-h-80 overflow-y-auto rounded-lg border bg-sunken px-3.5 py-2.5">
              <Markdown text={summary} />
            </div>
          ) : (
            <Note>{t('inspector.compactions.noSummary')}</Note>
          )}
          <p className="text-sm font-medium">{t('inspector.compactions.originals', { count: originals.length })}</p>
          {originals.length > 0 && (
            <LongList entries={originals}>
              {(original) => {
                const nested = compactions.get(original.id)
                return nested ? (
                  <CompactionEntry key={original.id} session={session} compaction={nested} />
                ) : (
                  <Message key={original.id} excerpt={original} />
                )
              }}
            </LongList>
          )}
        </>
      )}
    </Loaded>
  )
}
