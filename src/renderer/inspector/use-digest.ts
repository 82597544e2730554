/**
 * The prompts and edits of the whole session in view.
 *
 * The loaded rows are digested here, which keeps the result current and its ids those of the transcript, wherever the
 * rows came from. The log before them no longer changes, so the main process is asked for it once per opening.
 */
import { useMemo } from 'react'
import { type Digest, digestRows, joinDigests, type Step } from '../../shared/inspector/digest'
import type { Problem } from '../../shared/problem'
import type { SessionSummary } from '../../shared/session'
import { call } from '../app/ipc'
import { refOf } from '../app/sessions'
import { useView } from '../session/view'
import { useAsync } from '../ui/use-async'

export interface Digested {
  /** As much as is known so far. */
  digest: Digest
  loading: boolean
  problem?: Problem
  reload: () => void
}

/** Below this depth, subagents are not followed. It also ends a cycle in damaged logs. */
const maxSubagentDepth = 8
const nothing: Digest = []

interface Opening {
  number: number
  digests: Map<string, Promise<Digest>>
}

const openings = new WeakMap<SessionSummary, Opening>()
let openingCount = 0

export function useDigest(): Digested {
  const summary = useView((view) => view.summary)
  const { settled, active } = useView((view) => view.transcript)
  const { value: earlier = nothing, ...state } = useAsync(String(summary && openingOf(summary).number), async () => {
    const { before } = useView.getState()
    if (!summary || before === undefined) return nothing
    return once(summary, 'earlier', () => call('inspector.digest', { ...refOf(summary), before }))
  })
  const finished = useMemo(() => digestRows(settled.rows), [settled])
  // Most changes to the active turn are streamed text, which leaves its digest as it was.
  const current = useMemo(() => JSON.stringify(digestRows(active.rows)), [active])
  const digest = useMemo(
    () => joinDigests([earlier, finished, JSON.parse(current) as Digest]),
    [earlier, finished, current],
  )
  return { ...state, digest, loading: state.loading || !summary }
}

/** Adds what the session's subagents did, which is in logs of their own. */
export function useDigestWithSubagents(): Digested {
  const own = useDigest()
  const summary = useView((view) => view.summary)
  const calls = useMemo(() => subagentCalls(own.digest), [own.digest])
  const nested = useAsync(`${summary && openingOf(summary).number} ${calls.map(versionOf).join()}`, async () =>
    summary ? stepsUnder(summary, calls, 1) : nothing,
  )
  const digest = useMemo(() => {
    const seen = new Set(own.digest.map(({ id }) => id))
    // A forked subagent's log starts with a copy of its parent's.
    return joinDigests([own.digest, (nested.value ?? nothing).filter(({ id }) => !seen.has(id))])
  }, [own.digest, nested.value])
  return {
    digest,
    loading: own.loading || nested.loading,
    problem: own.problem ?? nested.problem,
    reload: own.problem ? own.reload : nested.reload,
  }
}

async function stepsUnder(summary: SessionSummary, calls: Step[], depth: number): Promise<Digest> {
  const steps: Digest[] = []
  for (const parent of calls) {
    const child = { agent: summary.agent, sessionId: parent.childSessionId ?? '' }
    const digest = await once(summary, versionOf(parent), () => call('inspector.digest', child))
    steps.push(digest.flatMap((entry) => (entry.type === 'user' ? [] : { parent: parent.id, ...entry })))
    if (depth < maxSubagentDepth) steps.push(await stepsUnder(summary, subagentCalls(digest), depth + 1))
  }
  return steps.flat()
}

function subagentCalls(digest: Digest): Step[] {
  return digest.filter((entry): entry is Step => entry.type === 'tool_call' && entry.childSessionId !== undefined)
}

/** A subagent's log is read again when its call moves on. */
function versionOf({ childSessionId, status }: Step): string {
  return `${childSessionId} ${status}`
}

function openingOf(summary: SessionSummary): Opening {
  const opening = openings.get(summary) ?? { number: ++openingCount, digests: new Map() }
  openings.set(summary, opening)
  return opening
}

function once(summary: SessionSummary, key: string, load: () => Promise<Digest>): Promise<Digest> {
  const { digests } = openingOf(summary)
  const digest = digests.get(key) ?? load()
  digests.set(key, digest)
  digest.catch(() => digests.delete(key))
  return digest
}
