import { clsx } from 'clsx'
import { ArrowUpRight } from 'lucide-react'
import { createContext, use, useMemo } from 'react'
import type { Fold } from '../../shared/inspector/facts'
import { foldTitle, percent, summaryCost } from '../../shared/inspector/wording'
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
const AllFolds = createContext<ReadonlyMap<string, Fold>>(new Map())

export function FoldsSection({ session, folds }: { session: SessionSummary; folds: Fold[] }) {
  const byId = useMemo(() => new Map(folds.map((fold) => [rowId({ type: 'compaction', id: fold.id }), fold])), [folds])
  return (
    <Section title={t('inspector.folds.title')}>
      {folds.length === 0 ? (
        <Note>{t('inspector.folds.empty')}</Note>
      ) : (
        <AllFolds value={byId}>
          <LongList entries={folds.toReversed()}>
            {(fold) => <FoldEntry key={fold.id} session={session} fold={fold} />}
          </LongList>
        </AllFolds>
      )}
    </Section>
  )
}

interface Props {
  session: SessionSummary
  fold: Fold
}

function FoldEntry({ session, fold }: Props) {
  const folds = use(AllFolds)
  const { number, tokens, summaryCall, inherited, error } = fold
  return (
    <Disclosure
      line={
        <>
          <span className="min-w-5 shrink-0 text-sm text-faint tabular-nums">
            {number !== undefined && `#${number}`}
          </span>
          <span className={clsx('flex-1 truncate', number === undefined && 'text-failed')}>{foldTitle(fold, t)}</span>
          {inherited && <Tag>{t('inspector.folds.inherited')}</Tag>}
          {summaryCall?.paidAgain && <Tag tone="waiting">{t('inspector.folds.paidAgain')}</Tag>}
          {summaryCall && <Tag>{t('inspector.folds.cacheHit', { percent: percent(summaryCall.cacheHit) })}</Tag>}
          <span className="min-w-24 shrink-0 text-right text-sm text-faint tabular-nums">
            {tokens !== undefined && t('inspector.folds.size', { tokens: compactNumber(tokens) })}
          </span>
        </>
      }
      actions={
        <IconButton
          icon={ArrowUpRight}
          label={t('inspector.showInTranscript')}
          onClick={() => jumpTo(session, { rowId: markerOf(fold, [...folds.values()], useView.getState().transcript) })}
        />
      }
    >
      {error && <p className="wrap-anywhere text-soft">{error}</p>}
      {number === undefined ? (
        <Note>{t('inspector.folds.failedNote')}</Note>
      ) : (
        <Content session={session} fold={fold} />
      )}
    </Disclosure>
  )
}

function Content({ session, fold }: Props) {
  const folds = use(AllFolds)
  const cost = summaryCost(fold, t)
  return (
    <Loaded id={`${fold.id} ${fold.title}`} load={() => call('inspector.fold', { id: fold.id })}>
      {({ summary, originals }) => (
        <>
          {cost && <Note>{cost}</Note>}
          {summary ? (
            <div tabIndex={0} className="max-h-80 overflow-y-auto rounded-lg border bg-sunken px-3.5 py-2.5">
              <Markdown text={summary} />
            </div>
          ) : (
            <Note>{t('inspector.folds.noSummary')}</Note>
          )}
          <p className="text-sm font-medium">{t('inspector.folds.originals', { count: originals.length })}</p>
          {originals.length > 0 && (
            <LongList entries={originals}>
              {(original) => {
                const nested = folds.get(original.id)
                return nested ? (
                  <FoldEntry key={original.id} session={session} fold={nested} />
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
