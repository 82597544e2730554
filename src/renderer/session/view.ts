/**
 * The session in view: a snapshot from the main process, the batches that follow it, and older pages on request.
 * After a pause the first few batches are folded as they come, and a steady stream once a frame.
 */
import { create } from 'zustand'
import { emptyTranscript, fold, join, rowsOf, type Transcript } from '../../shared/fold'
import type { Batch, Snapshot } from '../../shared/ipc/sessions'
import type { Cursor, HistoryItem } from '../../shared/items'
import { type Problem, toProblem } from '../../shared/problem'
import { type SessionRef, type SessionSummary, sessionKey } from '../../shared/session'
import { call, on } from '../app/ipc'
import { useNavigation } from '../app/navigation'
import { report } from '../app/toasts'
import { anchorOf, enterSession, rowToReturnTo } from '../transcript/place'
import { useJump } from './jump'
import { type Enough, reaches, readBack } from './pages'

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
  /** The reads of history, which run one after another. */
  reading?: Promise<void>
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

/**
 * History is read as far back as the reader's place. Opening the session that is already in view keeps it on screen
 * until then.
 */
export async function openView(ref: SessionRef): Promise<void> {
  const current: Opening = { ref, pending: [] }
  opening = current
  const shown = useView.getState().ref
  const again = shown !== undefined && sessionKey(shown) === sessionKey(ref)
  if (!again) {
    enterSession(sessionKey(ref))
    useView.setState({ ref, transcript: emptyTranscript }, true)
  }
  await queue(current, () => takeSnapshot(current, again))
  if (opening === current && current.position && current.stale === current.position.view) await openView(ref)
}

async function takeSnapshot(current: Opening, again: boolean): Promise<void> {
  const { ref } = current
  try {
    const { view, batch, summary, page, live } = await call('session.open', ref)
    if (opening !== current) return
    const newest = { transcript: fold(emptyTranscript, [...page.items, ...live]), before: page.before }
    // Find counts in all that is loaded, so while words are marked none of it is let go.
    const kept = again && useJump.getState().target?.text ? anchorOf(rowsOf(useView.getState().transcript)) : undefined
    const isFarEnough = (stretch: Transcript) => {
      const row = kept ?? rowToReturnTo(again)
      return opening !== current || !row || reaches(stretch, row)
    }
    const older =
      page.before === undefined || isFarEnough(newest.transcript)
        ? undefined
        : await readBack(ref, page.before, isFarEnough)
    if (opening !== current) return
    current.position = { view, batch }
    const loaded = older ? { transcript: join(older.transcript, newest.transcript), before: older.before } : newest
    useView.setState({ ref, summary, ...loaded }, true)
    flush()
  } catch (error) {
    current.failed = true
    if (opening === current) useView.setState({ problem: toProblem(error) })
  }
}

function leaveView(): void {
  opening = undefined
  enterSession(undefined)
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
  addToView(items)
}

export function addToView(items: HistoryItem[]): void {
  if (items.length > 0) useView.setState(({ transcript }) => ({ transcript: fold(transcript, items) }))
}

/** Loads the next older page, or as many as it takes. It carries on if the session is opened again meanwhile. */
export async function loadOlder(enough?: Enough): Promise<void> {
  const current = opening
  if (!current) return
  await (!enough && current.position && current.reading
    ? current.reading
    : queue(current, () => fetchOlder(current, enough)))
  if (opening && opening !== current && sessionKey(opening.ref) === sessionKey(current.ref)) await loadOlder(enough)
}

async function queue(current: Opening, read: () => Promise<void>): Promise<void> {
  const reading = current.reading ? current.reading.then(read) : read()
  current.reading = reading
  await reading
  if (current.reading === reading) current.reading = undefined
}

async function fetchOlder(current: Opening, enough?: Enough): Promise<void> {
  const { before, transcript: loaded } = useView.getState()
  if (opening !== current || !current.position || before === undefined || enough?.(loaded)) return
  try {
    const older = await readBack(
      current.ref,
      before,
      (page) => opening !== current || (enough ? enough(page) : rowsOf(page).length > 0),
    )
    if (opening !== current) return
    useView.setState(({ transcript }) => ({ transcript: join(older.transcript, transcript), before: older.before }))
  } catch (error) {
    if (opening === current) useView.setState({ problem: toProblem(error) })
  }
}
