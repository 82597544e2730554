/** The lines of the log's own edits: a file, and one edit to it. */
import { ArrowUpRight, History } from 'lucide-react'
import { use } from 'react'
import { emptyTranscript, findRow, fold } from '../../shared/fold'
import type { Change, ChangedFile } from '../../shared/inspector/changes'
import type { FileEdit } from '../../shared/inspector/digest'
import { type Row, rowId } from '../../shared/rows'
import { refOf, type SessionRef, type SessionSummary } from '../../shared/session'
import { call } from '../app/ipc'
import { OnMachine } from '../app/machines'
import { t } from '../app/preferences'
import { showSessionsThatEdited } from '../search/search-form'
import { jumpTo } from '../session/jump'
import { useView } from '../session/view'
import { IconButton } from '../ui/button'
import { DiffCounts, DiffView } from '../ui/diff-view'
import { baseName, shortPath } from '../ui/format'
import { Folder, Moves, PathLink } from '../ui/path-link'
import { useAsync } from '../ui/use-async'
import { Note, Reading, Tag, Toggle, Trouble } from '../inspector/parts'

export function FileLine({ file, open, onToggle }: { file: ChangedFile; open: boolean; onToggle: () => void }) {
  const path = shortPath(file.path, use(Folder))
  const name = baseName(path)
  const moves = use(Moves)
  const machine = use(OnMachine)
  return (
    <div className="flex items-center pr-1 hover:bg-hover">
      <Toggle open={open} onToggle={onToggle}>
        <span className="sr-only">{path}</span>
        <span aria-hidden title={file.path} className="flex min-w-0 font-mono text-code">
          <span className="truncate text-faint">{path.slice(0, path.lastIndexOf(name))}</span>
          <span className="max-w-full shrink-0 truncate font-medium">{name}</span>
        </span>
        {file.effect !== 'edited' && (
          <Tag tone={file.effect === 'created' ? 'ok' : 'failed'}>{t(`inspector.changes.${file.effect}`)}</Tag>
        )}
        <span className="ml-auto shrink-0 text-sm text-faint">
          {t('inspector.changes.edits', { count: file.changes.length })}
        </span>
        <DiffCounts {...file} />
      </Toggle>
      {file.effect !== 'deleted' && (
        <PathLink path={file.path} className="min-h-6 shrink-0 text-sm text-accent">
          {t('common.openFile')}
        </PathLink>
      )}
      <IconButton
        icon={History}
        label={t('search.whoEdited')}
        className="ml-1.5"
        onClick={() => showSessionsThatEdited(machine, file.path, moves)}
      />
    </div>
  )
}

export function ChangeEntry({ session, change }: { session: SessionSummary; change: Change }) {
  const { step, turn, prompt, under } = change
  const id = rowId(step)
  return (
    <>
      <button
        type="button"
        title={t('inspector.showInTranscript')}
        className="flex min-h-7 w-full items-center gap-2 bg-sunken pr-3 pl-7 text-left text-sm text-faint -outline-offset-2 hover:text-ink"
        onClick={() => jumpTo(session, { rowId: id, under })}
      >
        <span className="shrink-0 font-medium text-soft">{t('inspector.turn', { turn })}</span>
        <span className="flex-1 truncate">{prompt?.text}</span>
        {under.length > 0 && <Tag>{t('inspector.changes.subagent')}</Tag>}
        <ArrowUpRight aria-hidden size={14} className="shrink-0" />
      </button>
      <Diff session={session} change={change} />
    </>
  )
}

/** Calls that were read from the log, so that one has its height at once when it scrolls back into view. */
const read = new WeakMap<FileEdit[], Row>()

function Diff({ session, change: { step, diff: index = -1 } }: { session: SessionRef; change: Change }) {
  const { page, edits = [] } = step
  const id = rowId(step)
  const loaded = useView(({ transcript }) => findRow(transcript, id))
  const { problem, loading, reload } = useAsync(id, async () => {
    if (!page || read.has(edits)) return
    const { items } = await call('session.page', { ...refOf(session), ...page })
    const row = findRow(fold(emptyTranscript, items), id)
    if (row) read.set(edits, row)
  })
  const row = page ? read.get(edits) : loaded
  const diff = row?.type === 'tool_call' ? row.diffs?.[index] : undefined
  if (diff) return <DiffView diff={diff} />
  return (
    <div className="px-7 py-2">
      {problem ? (
        <Trouble problem={problem} retry={reload} />
      ) : page && loading ? (
        <Reading />
      ) : (
        <Note>{t('inspector.changes.noDiff')}</Note>
      )}
    </div>
  )
}
