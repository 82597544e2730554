/** The host's side of Changes, on a repository of its own, for a session that has no snapshots. */
import { onTestFinished } from 'vitest'
import { reviewHandlers } from '../../src/main/host/review/handlers'
import { createRepository } from './project-repository'
import { createSandbox } from './sandbox'

export function startReview(files?: Record<string, string | Buffer>) {
  const box = createSandbox({ agents: false })
  const repository = createRepository(box, files)
  const closing = new AbortController()
  onTestFinished(() => {
    closing.abort()
    box.remove()
  })
  const state = { trusted: true, updatedAt: Date.now(), env: box.env, reports: 0 }
  const handlers = reviewHandlers({
    emit: () => state.reports++,
    environment: async () => state.env,
    sessions: { get: () => state },
    snapshots: { span: async () => undefined },
    questionBeforeRunning: async () => (state.trusted ? undefined : { key: 'trust.needed' }),
    closing: closing.signal,
    awaited: (work) => work,
  })
  const subject = { machine: '.', agent: 'claude', sessionId: 'one', cwd: box.project }
  const call = async (name: string, input = {}) => handlers[name]({ ...subject, ...input })
  const changes = (kind = 'uncommitted') => call('review.changes', { scope: { kind } })
  return {
    ...repository,
    box,
    state,
    closing,
    call,
    changes,
    listed: async (kind?: string) => (await changes(kind)).files.map((file) => `${file.kind} ${file.path}`),
    async commitFiles(...paths: string[]) {
      const chosen = (await changes()).files.filter(({ path }) => paths.includes(path))
      return call('review.commit', { versions: chosen.map(({ version }) => version), message: 'Chosen' })
    },
  }
}
