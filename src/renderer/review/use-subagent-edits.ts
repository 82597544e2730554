/** What a session's subagents edited, which is in logs of their own. */
import { useMemo, useState } from 'react'
import { type Digest, joinDigests, type Step } from '../../shared/inspector/digest'
import { subagentDepth } from '../../shared/items'
import { type Problem, settle } from '../../shared/problem'
import type { SessionSummary } from '../../shared/session'
import { call } from '../app/ipc'
import { useAsync } from '../ui/use-async'
import type { Digested } from '../inspector/use-digest'

/** Adds them to the session's own digest. A log that cannot be read hides none of the others. */
export function useSubagentEdits({ machine, agent, updatedAt }: SessionSummary, own: Digested): Digested {
  const [cache] = useState(() => new Map<string, { version: string; digest: Digest }>())
  // A subagent's log is read again when its call moves on and, within the latest turn, whenever the session does.
  const roots = useMemo(() => {
    const latest = own.digest.findLastIndex(({ type }) => type === 'user')
    return own.digest.flatMap((step, index) =>
      isSubagent(step) ? { step, version: `${step.id} ${step.status} ${index > latest ? updatedAt : ''}` } : [],
    )
  }, [own.digest, updatedAt])

  async function read(): Promise<{ steps: Digest; problem?: Problem }> {
    const stretches: Digest[] = []
    const seen = new Set<string>()
    let problem: Problem | undefined
    const add = async ({ id, childSessionId: sessionId = '' }: Step, version: string, depth: number) => {
      if (seen.has(sessionId) || depth > subagentDepth) return
      seen.add(sessionId)
      if (cache.get(sessionId)?.version !== version) {
        const outcome = await settle(() => call('inspector.digest', { machine, agent, sessionId }))
        if ('value' in outcome) cache.set(sessionId, { version, digest: outcome.value })
        else problem = outcome.problem
      }
      const digest = cache.get(sessionId)?.digest ?? []
      stretches.push(digest.flatMap((entry) => (entry.type === 'user' ? [] : { parent: id, ...entry })))
      for (const inner of digest.filter(isSubagent)) await add(inner, version, depth + 1)
    }
    for (const { step, version } of roots) await add(step, version, 1)
    return { steps: stretches.flat(), problem }
  }

  const { value, loading, reload } = useAsync(roots.map(({ version }) => version).join(), read)
  // The last answer stays on screen while the next is read.
  const [shown, setShown] = useState(value)
  if (value && value !== shown) setShown(value)
  const digest = useMemo(() => {
    // A forked subagent's log starts with a copy of its parent's.
    const ids = new Set(own.digest.map(({ id }) => id))
    return joinDigests([own.digest, shown?.steps.filter(({ id }) => !ids.has(id)) ?? []])
  }, [own.digest, shown])
  return {
    digest,
    loading: own.loading || loading,
    problem: own.problem ?? shown?.problem,
    reload: own.problem ? own.reload : reload,
  }
}

function isSubagent(entry: Digest[number]): entry is Step {
  return entry.type === 'tool_call' && entry.childSessionId !== undefined
}
