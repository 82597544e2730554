/**
 * The session in view: a snapshot from the main process, the batches that follow it, and older pages on request.
 * After a pause the first few batches are folded as they come, and a steady stream once a frame.
 */
import { create } from 'zustand'
import { emptyTranscript, findRow, fold, join, rowsOf, type Transcript } from '../../shared/fold'
import type { Batch, Snapshot } from '../../shared/ipc/sessions'
import type { Cursor, Page } from '../../shared/items'
import { type Problem, toProblem } from '../../shared/problem'
import type { RowId } from '../../shared/rows'
import { type SessionRef, type SessionSummary, sessionKey } from '../../shared/session'
import { call, on } from '../app/ipc'
import { useNavigation } from '../app/navigation'
import { report } from '../app/toasts'

interface View {
  ref?: SessionRef
  /** Present once the session has opened. */
  summary?: SessionSummary
  transcript: Transcript
  /** Where the next older page ends. Absent when the whole history is loaded. */
  before?: Cursor
  problem?: Problem
}

export const useView = create<View>(() => ({ transcript: emptyTranscript }))

/** Stands for one opening. Work that outlives its opening is dropped. */
interface Opening {
  ref: SessionRef
  position?: Pick<Snapshot, 'view' | 'batch'>
  pending: Batch[]
  /** The newest view that the main process has called stale. */
  stale?: number
  failed?: boolean
  older?: Promise<void>
}

let opening: Opening | undefined
/** A turn's first token comes right behind its prompt and usage, and should not wait for a frame. */
const foldsAtOnce = 3
let folds = 0

export function connectView(): void {
  // The main process reads the log while the screen around the transcript is being drawn.
  useNavigation.subscribe(({ screen }) => {
    const ref = screen.kind === 'session' ? screen.ref : undefined
    if ((ref && sessionKey(ref)) === (opening && sessionKey(opening.ref))) return
    if (ref) void openView(ref)
    else leaveView()
  })
  on('session.batch', (batch) => {
    opening?.pending.push(batch)
    if (folds++ === 0) requestAnimationFrame(startFrame)
    // A hidden window gets no frames, and must not pile up batches meanwhile.
    if (folds <= foldsAtOnce || document.hidden) flush()
  })
  on('session.stale', ({ view }) => {
    if (opening) opening.stale = view
    if (opening && (opening.failed || opening.position?.view === view)) void openView(opening.ref)
  })
}

/** Opening the session that is already in view keeps it on screen until the new snapshot is there. */
export async function openView(ref: SessionRef): Promise<void> {
  const current: Opening = { ref, pending: [] }
  opening = current
  if (useView.getState().ref !== ref) useView.setState({ ref, transcript: emptyTranscript }, true)
  try {
    const { view, batch, summary, page, live } = await call('session.open', ref)
    if (opening !== current) return
    current.position = { view, batch }
    const transcript = fold(emptyTranscript, [...page.items, ...live])
    useView.setState({ ref, summary, transcript, before: page.before }, true)
    flush()
    if (current.stale === view) await openView(ref)
  } catch (error) {
    current.failed = true
    if (opening === current) useView.setState({ problem: toProblem(error) })
  }
}

function leaveView(): void {
  opening = undefined
  useView.setState({ transcript: emptyTranscript }, true)
  call('session.leave').catch(report)
}

function startFrame(): void {
  const streaming = Boolean(opening?.position && opening.pending.length > 0)
  folds = streaming ? foldsAtOnce : 0
  if (streaming) requestAnimationFrame(startFrame)
  flush()
}

function flush(): void {
  const position = opening?.position
  if (!opening || !position) return
  const items = opening.pending
    .splice(0)
    .filter(({ view, batch }) => view === position.view && batch > position.batch)
    .flatMap((batch) => batch.items)
  if (items.length > 0) useView.setState(({ transcript }) => ({ transcript: fold(transcript, items) }))
}

/** Loads the next older page, or with `until`, as many as it takes to reach that row. */
export async function loadOlder(until?: RowId): Promise<void> {
  const current = opening
  if (!current?.position) return
  if (current.older && !until) return current.older
  const earlier = current.older
  const loading = (async () => {
    await earlier
    await fetchOlder(current, until)
  })()
  current.older = loading
  await loading
  if (current.older === loading) current.older = undefined
}

async function fetchOlder(current: Opening, until?: RowId): Promise<void> {
  let { before } = useView.getState()
  if (before === undefined || (until && findRow(useView.getState().transcript, until))) return
  try {
    const pages: Transcript[] = []
    while (before !== undefined) {
      const page: Page = await call('session.page', { ...current.ref, before })
      if (opening !== current) return
      const folded = fold(emptyTranscript, page.items)
      pages.unshift(folded)
      before = page.before
      if (until ? findRow(folded, until) : rowsOf(folded).length > 0) break
    }
    useView.setState(({ transcript }) => ({ transcript: join(...pages, transcript), before }))
  } catch (error) {
    if (opening === current) useView.setState({ problem: toProblem(error) })
  }
}
