/** A comparison by git: its toolbar, its list of files and their diffs. */
import { ChevronsDownUp, ChevronsUpDown, Columns2, GitCompare, ListTree } from 'lucide-react'
import { useCallback, useMemo, useState } from 'react'
import { useStore } from 'zustand'
import { lineCounts } from '../../shared/inspector/changes'
import type { ChangeScope, Comparison, ReviewedFile } from '../../shared/ipc/review'
import { refOf, type SessionSummary } from '../../shared/session'
import { t } from '../app/preferences'
import { report } from '../app/toasts'
import { Button, IconButton } from '../ui/button'
import { DiffCounts } from '../ui/diff-view'
import { EmptyState } from '../ui/empty-state'
import { ProblemNote } from '../ui/problem-note'
import { revertChange } from '../undo/revert'
import { type Actions, DiffActions } from './actions'
import { DiffList } from './diff-list'
import { FileList } from './file-list'
import { FileRows } from './file-rows'
import { useOptions } from './options'
import { absolutePath } from './paths'
import { showChanges, useScopes } from './scope'
import { Toolbar } from './toolbar'
import { useIsWide } from './use-is-wide'

const roomForList = { unified: 820, split: 1200 }

interface Props {
  session: SessionSummary
  /** As it was asked for. The comparison's names the latest turn. */
  scope: ChangeScope
  comparison: Comparison
}

export function GitChanges({ session, scope, comparison }: Props) {
  const { layout, fileList, viewed: marks } = useOptions()
  const viewed = useMemo(() => new Set(marks), [marks])
  const [files] = useState(() => new FileRows({ ...refOf(session), cwd: session.cwd }))
  const states = useStore(files.states)
  const rows = useMemo(
    () => files.rows({ comparison, layout, viewed }, states),
    [files, comparison, layout, viewed, states],
  )
  const [current, setCurrent] = useState<string>()
  const [measure, isWide] = useIsWide(roomForList[layout])
  const showsList = fileList ?? (isWide && comparison.files.length > 1)

  const { machine, agent, sessionId } = session
  const actions = useMemo(
    (): Actions => ({
      setOpen: (file, open) => files.setOpen([file], open),
      setViewed: (file, isViewed) => files.setViewed(file, isViewed),
      loadLarge: (file) => void files.load(comparison, file, true).catch(report),
      reveal: (file, stretch) => void files.reveal(comparison, file, stretch).catch(report),
      revert({ path, kind, before, after, binary, added, removed }, hunk) {
        const file = { path, kind, before, after, binary, added, removed }
        revertChange({ session: { machine, agent, sessionId }, scope: comparison.scope, file, hunk }).catch(report)
      },
      absolutePath: ({ path }) => absolutePath(comparison, path),
    }),
    [files, comparison, machine, agent, sessionId],
  )
  const choose = useCallback(
    (file: ReviewedFile) => {
      files.setOpen([file], true)
      useScopes.setState({ wanted: { path: file.path } })
    },
    [files],
  )

  const count = comparison.files.length
  const seen = comparison.files.filter(({ version }) => viewed.has(version)).length
  const anyOpen = rows.length > count
  const summary = count > 0 && (
    <>
      <h2 className="font-medium whitespace-nowrap">{t('review.changed', { count })}</h2>
      <DiffCounts {...lineCounts(comparison.files)} />
      {seen > 0 && <span className="text-xs whitespace-nowrap text-faint">{t('review.seen', { seen, count })}</span>}
    </>
  )
  return (
    <div ref={measure} className="flex min-h-0 flex-1 flex-col">
      <Toolbar
        session={session}
        scope={scope}
        source={sourceOf(comparison)}
        committable={!session.folderMissing}
        summary={summary}
      >
        {count > 0 && (
          <>
            <IconButton
              icon={ListTree}
              label={t('review.fileList')}
              aria-pressed={showsList}
              onClick={() => useOptions.setState({ fileList: !showsList })}
            />
            <IconButton
              icon={Columns2}
              label={t('review.sideBySide')}
              aria-pressed={layout === 'split'}
              onClick={() => useOptions.setState({ layout: layout === 'split' ? 'unified' : 'split' })}
            />
            <IconButton
              icon={anyOpen ? ChevronsDownUp : ChevronsUpDown}
              label={t(anyOpen ? 'inspector.changes.collapseAll' : 'inspector.changes.expandAll')}
              onClick={() => files.setOpen(comparison.files, !anyOpen)}
            />
          </>
        )}
      </Toolbar>
      <div className="flex flex-col gap-1.5 px-3 pb-2 text-sm empty:hidden">
        {comparison.notes.map((note) => (
          <ProblemNote key={note.key} problem={note} tone="quiet" />
        ))}
      </div>
      {count === 0 ? (
        <EmptyState icon={GitCompare} title={t(`review.empty.${scope.kind}`)}>
          {(['session', 'uncommitted', 'branch'] as const)
            .filter((kind) => kind !== scope.kind)
            .map((kind) => (
              <Button key={kind} onClick={() => showChanges(session, { kind })}>
                {t(`review.scope.${kind}`)}
              </Button>
            ))}
        </EmptyState>
      ) : (
        <DiffActions value={actions}>
          <div className="flex min-h-0 flex-1">
            {showsList && <FileList files={comparison.files} viewed={viewed} current={current} onChoose={choose} />}
            <DiffList {...{ session, comparison, layout, viewed, files, rows }} onFile={setCurrent} />
          </div>
        </DiffActions>
      )}
    </div>
  )
}

function sourceOf({ scope, live, branch = 'HEAD', base = '' }: Comparison): string {
  if (live && (scope.kind === 'turn' || scope.kind === 'session')) return t(`review.source.running.${scope.kind}`)
  return t(`review.source.${scope.kind}`, { branch, base })
}
