import { useVirtualizer } from '@tanstack/react-virtual'
import { clsx } from 'clsx'
import { FileDiff } from 'lucide-react'
import { useMemo, useState } from 'react'
import { type Change, type ChangedFile, changedFiles, lineCounts } from '../../shared/inspector/changes'
import type { SessionSummary } from '../../shared/session'
import { showTab } from '../app/navigation'
import { t } from '../app/preferences'
import { Button } from '../ui/button'
import { DiffCounts } from '../ui/diff-view'
import { EmptyState } from '../ui/empty-state'
import { ChangeEntry, FileLine } from './change'
import { Reading, Trouble } from './parts'
import { useDigest } from './use-digest'
import { useSubagentEdits } from './use-subagent-edits'

/** A session with no more edits than this shows them all at once. */
const fewChanges = 8

interface Line {
  key: string
  file: ChangedFile
  /** Absent on the file's own line. */
  change?: Change
}

export function ChangesTab({ session }: { session: SessionSummary }) {
  const { digest, loading, problem, reload } = useSubagentEdits(session, useDigest())
  const files = useMemo(() => changedFiles(digest, session.cwd, session.moves), [digest, session.cwd, session.moves])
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

  if (files.length === 0 && !loading && !problem) {
    return (
      <EmptyState icon={FileDiff} title={t('inspector.changes.empty')} text={t('inspector.changes.emptyNote')}>
        <Button onClick={() => showTab('transcript')}>{t('command.showTranscript')}</Button>
      </EmptyState>
    )
  }
  const anyOpen = files.some(isOpen)
  return (
    <div className="flex min-h-0 flex-1 flex-col">
      <div className="overflow-hidden [scrollbar-gutter:stable_both-edges] shrink-0">
        <div className="column flex flex-col gap-2 pt-5 pb-1">
          {problem && <Trouble problem={problem} retry={reload} />}
          <div className="flex items-center gap-3">
            <h2 className="font-semibold">{t('inspector.changes.files', { count: files.length })}</h2>
            <DiffCounts {...lineCounts(files)} />
            {loading && <Reading />}
            <Button variant="ghost" className="ml-auto" onClick={() => setChoice({ all: !anyOpen, byPath: new Map() })}>
              {t(anyOpen ? 'inspector.changes.collapseAll' : 'inspector.changes.expandAll')}
            </Button>
          </div>
        </div>
      </div>
      <div ref={setScroller} className="min-h-0 flex-1 overflow-y-auto [scrollbar-gutter:stable_both-edges]">
        <div className="column">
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
