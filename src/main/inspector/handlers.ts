/**
 * The inspector's calls, answered in a thread of its own so that a long pass delays nothing else.
 * The thread starts when something on screen needs it, and ends, with all that it holds, soon after nothing does.
 */
import type { Worker } from 'node:worker_threads'
import type { CallOutput, Emit, Handlers, ParsedInput } from '../../shared/ipc'
import { messageOf, type Outcome, type Problem, unwrap } from '../../shared/problem'
import { contextSources } from '../agents/contexts'
import type { Environment } from '../agents/store'
import type { InspectorCall } from './inspector'
import type { Reply, Request } from './worker'
// oxlint-disable-next-line import/default -- the bundler makes this export
import createWorker from './worker?nodeWorker'

/** Long enough that going back and forth between tabs does not read the log again. */
const lingerMs = 60_000
/** A runaway log ends the thread and not the app. */
const resourceLimits = { maxYoungGenerationSizeMb: 16, maxOldGenerationSizeMb: 1024 }

interface Host {
  environment(): Promise<Environment>
  emit: Emit
}

export function inspectorHandlers({ environment, emit }: Host): Handlers<InspectorCall> {
  const waiting = new Map<number, (outcome: Outcome<unknown>) => void>()
  let thread: Promise<Worker> | undefined
  /** The id of the watch that is running. */
  let watch: number | undefined
  let lastId = 0
  let timer: NodeJS.Timeout | undefined

  async function start(): Promise<Worker> {
    const worker = createWorker({ workerData: { ...(await environment()) }, resourceLimits })
    worker.on('message', take).on('error', (error) => {
      const problem: Problem = { key: 'inspector.crashed', detail: messageOf(error) }
      if (watch !== undefined) emit('inspector.update', { id: watch, facts: {}, problem })
      thread = watch = undefined
      for (const id of waiting.keys()) take({ id, outcome: { problem } })
    })
    worker.unref()
    return worker
  }

  function take(reply: Reply): void {
    if ('update' in reply) return emit('inspector.update', reply.update)
    waiting.get(reply.id)?.(reply.outcome)
    waiting.delete(reply.id)
    if (waiting.size > 0 || watch !== undefined) return
    clearTimeout(timer)
    timer = setTimeout(() => {
      void thread?.then((worker) => worker.terminate())
      thread = undefined
    }, lingerMs).unref()
  }

  async function ask<Name extends InspectorCall>(name: Name, input: ParsedInput<Name>): Promise<CallOutput<Name>> {
    clearTimeout(timer)
    const request: Request = { id: ++lastId, name, input }
    const outcome = new Promise<Outcome<unknown>>((resolve) => waiting.set(request.id, resolve))
    const worker = await (thread ??= start())
    worker.postMessage(request)
    return unwrap(await outcome) as CallOutput<Name>
  }

  return {
    async 'inspector.watch'(input) {
      const need = input.need === 'tasks' && !contextSources.get(input.agent)?.taskSigns ? undefined : input.need
      const running = watch !== undefined
      watch = need && input.id
      if (need || running) await ask('inspector.watch', { ...input, need })
    },
    async 'inspector.leave'() {
      watch = undefined
      if (thread) await ask('inspector.leave', undefined)
    },
    'inspector.fold': (input) => ask('inspector.fold', input),
    'inspector.injected': (input) => ask('inspector.injected', input),
    'inspector.row': (input) => ask('inspector.row', input),
    'inspector.instructions': (input) => ask('inspector.instructions', input),
    'inspector.digest': (input) => ask('inspector.digest', input),
  }
}
