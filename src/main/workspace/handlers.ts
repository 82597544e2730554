import { once } from 'node:events'
import { MessageChannel, type Worker } from 'node:worker_threads'
import type { Handlers } from '../../shared/ipc'
import type { workspaceCalls } from '../../shared/ipc/workspace'
import { type Outcome, unwrap } from '../../shared/problem'
import type { Environment } from '../agents/store'
import type { FileQuery } from './file-worker'
// oxlint-disable-next-line import/default -- the bundler makes this export
import createWorker from './file-worker?nodeWorker'
import { addWorktree, isRepository } from './worktree'

/** The index of a large repository takes tens of megabytes, so it does not outlast its use by long. */
const workerIdleMs = 120_000

interface Host {
  environment(): Promise<Environment>
}

export function workspaceHandlers({ environment }: Host): Handlers<keyof typeof workspaceCalls> {
  let worker: Worker | undefined
  let idle: NodeJS.Timeout | undefined

  function running(): Worker {
    const current = worker ?? createWorker({})
    const retire = () => {
      if (worker === current) worker = undefined
      void current.terminate()
    }
    if (!worker) current.once('error', retire).unref()
    worker = current
    clearTimeout(idle)
    idle = setTimeout(retire, workerIdleMs).unref()
    return current
  }

  return {
    async 'workspace.findFiles'({ cwd, text }) {
      const { port1: answers, port2: reply } = new MessageChannel()
      const query: FileQuery = { cwd, text, environment: { ...(await environment()) }, reply }
      const gone = new AbortController()
      answers.once('close', () => gone.abort())
      running().postMessage(query, [reply])
      const [outcome] = (await once(answers, 'message', { signal: gone.signal })) as [Outcome<string[]>]
      answers.close()
      return unwrap(outcome)
    },
    'workspace.isRepository': async ({ cwd }) => isRepository(cwd, await environment()),
    'workspace.addWorktree': async ({ cwd }) => addWorktree(cwd, await environment()),
  }
}
