/** The edits that a session's log records, for where git has nothing to compare. */
import { useVirtualizer } from '@tanstack/react-virtual'
import { clsx } from 'clsx'
import { ChevronsDownUp, ChevronsUpDown, FileDiff } from 'lucide-react'
import { useMemo, useState } from 'react'
import { type Change, type ChangedFile, changedFiles, lineCounts } from '../../shared/inspector/changes'
import type { Digest } from '../../shared/inspector/digest'
import type { SessionSummary } from '../../shared/session'
import { showTab } from '../app/navigation'
import { t } from '../app/preferences'
import { Button, IconButton } from '../ui/button'
import { DiffCounts } from '../ui/diff-view'
import { EmptyState } from '../ui/empty-state'
import { ChangeEntry, FileLine } from './logged-edit'
import { Reading, Trouble } from '../inspector/parts'
import { useDigest } from '../inspector/use-digest'
import { type Choice, showChanges } from './scope'
import { Toolbar } from './toolbar'
import { useSubagentEdits } from './use-subagent-edits'

/** A session with no more edits than this shows them all at once. */
const fewChanges = 8

interface Line {
  key: string
  file: ChangedFile
  /** Absent on the file's own line. */
  change?: Change
}

interface Props {
  session: SessionSummary
  scope: Choice
  why: 'log' | 'no-git' | 'no-snapshot'
}

export function LoggedChanges({ session, scope, why }: Props) {
  const { digest, loading, problem, reload } = useSubagentEdits(session, useDigest())
  const files = useMemo(
    () => changedFiles(digest, session.cwd, session.moves, turnOf(digest, scope)),
    [digest, session.cwd, session.moves, scope],
  )
  const [choice, setChoice] = useState<{ all?: boolean; byPath: ReadonlyMap<string, boolean> }>({ byPath: new Map() })
  const few = files.reduce((sum, { changes }) => sum + changes.length, 0) <= fewChanges
  // Settled once, so that files do not close under the reader as edits come in.
  if (choice.all === undefined && !loading && files.length > 0) setChoice({ ...choice, all: few })
  const isOpen = ({ path }: ChangedFile) => choice.byPath.get(path) ?? choice.all ?? false
  const lines = files.flatMap((file): Line[] => [
    { key: file.path, file },
    ...(isOpen(file) ? file.changes : []).map((change) => ({
      key: `${change.step.id} ${change.diff} ${file.path}`,
      file,
      change,
    })),
  ])
  const [scroller, setScroller] = useState<HTMLElement | null>(null)
  const list = useVirtualizer({
    count: lines.length,
    getScrollElement: () => scroller,
    getItemKey: (index) => lines[index]?.key ?? index,
    estimateSize: (index) => (lines[index]?.change ? 160 : 44),
    overscan: 4,
    paddingEnd: 24,
  })

  const source = t(`review.source.${why}`)
  if (files.length === 0 && !loading && !problem) {
    return (
      <div className="flex min-h-0 flex-1 flex-col">
        <Toolbar session={session} scope={scope} source={source} />
        <EmptyState icon={FileDiff} title={t('inspector.changes.empty')} text={t('inspector.changes.emptyNote')}>
          <Button onClick={() => showTab('transcript')}>{t('command.showTranscript')}</Button>
          {why !== 'no-git' && (
            <Button onClick={() => showChanges(session, { kind: 'uncommitted' })}>
              {t('review.scope.uncommitted')}
            </Button>
          )}
        </EmptyState>
      </div>
    )
  }
  const anyOpen = files.some(isOpen)
  const summary = (
    <>
      <h2 className="font-medium whitespace-nowrap">{t('inspector.changes.files', { count: files.length })}</h2>
      <DiffCounts {...lineCounts(files)} />
      {loading && <Reading />}
    </>
  )
  return (
    <div className="flex min-h-0 flex-1 flex-col">
      <Toolbar session={session} scope={scope} source={source} summary={summary}>
        <IconButton
          icon={anyOpen ? ChevronsDownUp : ChevronsUpDown}
          label={t(anyOpen ? 'inspector.changes.collapseAll' : 'inspector.changes.expandAll')}
          onClick={() => setChoice({ all: !anyOpen, byPath: new Map() })}
        />
      </Toolbar>
      <div className="px-3 pb-2 empty:hidden">{problem && <Trouble problem={problem} retry={reload} />}</div>
      <div ref={setScroller} className="min-h-0 flex-1 overflow-y-auto">
        <div className="px-3">
          <div className="relative" style={{ height: list.getTotalSize() }}>
            {list.getVirtualItems().map(({ index, key, start }) => {
              const line = lines[index]
              if (!line) return null
              const { file, change } = line
              return (
                <div
                  key={key}
                  ref={list.measureElement}
                  data-index={index}
                  className={clsx('absolute w-full', !change && 'pt-1.5')}
                  style={{ top: start }}
                >
                  <div
                    className={clsx(
                      'overflow-hidden border-x border-b bg-raised',
                      !change && 'rounded-t-lg border-t',
                      !lines[index + 1]?.change && 'rounded-b-lg',
                    )}
                  >
                    {change ? (
                      <ChangeEntry session={session} change={change} />
                    ) : (
                      <FileLine
                        file={file}
                        open={isOpen(file)}
                        onToggle={() =>
                          setChoice({ ...choice, byPath: new Map(choice.byPath).set(file.path, !isOpen(file)) })
                        }
                      />
                    )}
                  </div>
                </div>
              )
            })}
          </div>
        </div>
      </div>
    </div>
  )
}

/** Counted in prompts, from 1. Undefined for the whole session, and 0 for a turn that is not among them. */
function turnOf(digest: Digest, scope: Choice): number | undefined {
  if (scope.kind !== 'turn') return undefined
  const prompts = digest.filter(({ type }) => type === 'user')
  return scope.turn === undefined ? prompts.length : prompts.findIndex(({ id }) => id === scope.turn) + 1
}
