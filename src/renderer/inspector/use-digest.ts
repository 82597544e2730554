/**
 * The prompts and edits of the whole session in view.
 *
 * The loaded rows are digested here, which keeps the result current and its ids those of the transcript, wherever the
 * rows came from. The log before them no longer changes, so the main process is asked for it once per opening.
 */
import { useMemo } from 'react'
import { type Digest, digestRows, joinDigests } from '../../shared/inspector/digest'
import type { Problem } from '../../shared/problem'
import { refOf, type SessionSummary } from '../../shared/session'
import { call } from '../app/ipc'
import { useView } from '../session/view'
import { useAsync } from '../ui/use-async'

export interface Digested {
  /** As much as is known so far. */
  digest: Digest
  loading: boolean
  problem?: Problem
  reload: () => void
}

const nothing: Digest = []

/** Each opening of a session has a summary object of its own. */
const openings = new WeakMap<SessionSummary, { key: string; earlier?: Promise<Digest> }>()

export function useDigest(): Digested {
  const summary = useView((view) => view.summary)
  const { settled, active } = useView((view) => view.transcript)
  const { value: earlier = nothing, ...state } = useAsync(summary ? openingOf(summary).key : '', async () =>
    summary ? earlierThanLoaded(summary) : nothing,
  )
  const finished = useMemo(() => digestRows(settled.rows), [settled])
  // Most changes to the active turn are streamed text, which leaves its digest as it was.
  const current = useMemo(() => JSON.stringify(digestRows(active.rows)), [active])
  const digest = useMemo(
    () => joinDigests([earlier, finished, JSON.parse(current) as Digest]),
    [earlier, finished, current],
  )
  return { ...state, digest, loading: state.loading || !summary }
}

function openingOf(summary: SessionSummary) {
  const opening = openings.get(summary) ?? { key: crypto.randomUUID() }
  openings.set(summary, opening)
  return opening
}

async function earlierThanLoaded(summary: SessionSummary): Promise<Digest> {
  const { before } = useView.getState()
  if (before === undefined) return nothing
  const opening = openingOf(summary)
  opening.earlier ??= call('inspector.digest', { ...refOf(summary), before })
  opening.earlier.catch(() => delete opening.earlier)
  return opening.earlier
}
