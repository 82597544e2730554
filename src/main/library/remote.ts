/**
 * The `Library` interface over a worker thread. When the thread dies, calls in flight fail with the cause, and a new
 * thread takes over: the list and followed logs carry on where they were, and a search ends with the cause.
 */
import type { Worker } from 'node:worker_threads'
import { messageOf, type Outcome, type Problem, unwrap } from '../../shared/problem'
import type { SearchProgress } from '../../shared/search'
import type { Environment } from '../agents/store'
import type { FollowListener, Library, Unsubscribe } from './library'
import { acrossRestarts } from './list-feed'
import type { Call, Reply, Request, Subscription } from './protocol'

/** The pause before a restart doubles while threads keep dying young. */
const restartMs = { first: 50, longest: 30_000 }

interface Subscriber {
  subscribe: Subscription
  /** Asked again for each new thread. */
  args(): unknown[]
  listener(...event: never[]): void
  crashed?(problem: Problem): void
}

/** No thread is started before `ready`, if that is given. Calls and subscriptions wait for it. */
export function remoteLibrary(
  initial: Environment,
  spawn: (environment: Environment) => Worker,
  ready?: Promise<unknown>,
): Library {
  const calls = new Map<number, (outcome: Outcome<unknown>) => void>()
  const subscribers = new Map<number, Subscriber>()
  let environment = { ...initial }
  let worker: Worker | undefined
  let timer: NodeJS.Timeout | undefined
  let pauseMs = restartMs.first
  let lastId = 0
  let closed = false
  let waiting = ready?.then(() => {
    waiting = undefined
    running()
  })

  function running(): Worker | undefined {
    if (worker || closed || waiting) return worker
    clearTimeout(timer)
    const started = Date.now()
    let cause = ''
    worker = spawn(environment)
      .on('message', take)
      .on('error', (error) => (cause = messageOf(error)))
      .on('exit', () => {
        worker = undefined
        const problem: Problem = { key: 'library.crashed', detail: cause, remedies: ['retry'] }
        for (const [id] of calls) take({ id, outcome: { problem } })
        if (closed) return
        pauseMs = Date.now() - started > restartMs.longest ? restartMs.first : Math.min(pauseMs * 2, restartMs.longest)
        timer = setTimeout(running, pauseMs)
        for (const subscriber of subscribers.values()) subscriber.crashed?.(problem)
      })
    for (const [id, { subscribe, args }] of subscribers) send({ id, subscribe, args: args() })
    return worker
  }

  function send(request: Request): void {
    worker?.postMessage(request)
  }

  function take(reply: Reply): void {
    if ('event' in reply) {
      const subscriber = subscribers.get(reply.id)
      if (subscriber) Reflect.apply(subscriber.listener, undefined, reply.event)
    } else {
      calls.get(reply.id)?.(reply.outcome)
      calls.delete(reply.id)
    }
  }

  function remote<Name extends Call>(call: Name): Library[Name] {
    const method = async (...args: unknown[]): Promise<unknown> => {
      if (waiting) await waiting
      if (!running()) return unwrap({ problem: { key: 'library.crashed' } })
      const id = ++lastId
      send({ id, call, args })
      return unwrap(await new Promise<Outcome<unknown>>((resolve) => calls.set(id, resolve)))
    }
    return method as Library[Name]
  }

  function subscribe(subscriber: Subscriber): Unsubscribe {
    const id = ++lastId
    running()
    subscribers.set(id, subscriber)
    send({ id, subscribe: subscriber.subscribe, args: subscriber.args() })
    return () => {
      if (subscribers.delete(id)) send({ id, unsubscribe: true })
    }
  }

  running()
  return {
    list: remote('list'),
    refresh: remote('refresh'),
    prioritize: remote('prioritize'),
    find: remote('find'),
    page: remote('page'),
    end: remote('end'),
    after: remote('after'),
    setup: remote('setup'),
    image: remote('image'),
    holders: remote('holders'),
    markdown: remote('markdown'),

    setEnvironment(next) {
      environment = { ...next }
      return remote('setEnvironment')(environment)
    },

    watch(listener) {
      const feed = acrossRestarts(listener)
      return subscribe({ subscribe: 'watch', args: () => [], listener: feed.take, crashed: feed.restarted })
    },

    follow(ref, from, listener) {
      let cursor = from
      const take: FollowListener = (change, end) => {
        cursor = end
        if (change === 'stale') stop()
        listener(change, end)
      }
      const stop = subscribe({ subscribe: 'follow', args: () => [ref, cursor], listener: take })
      return stop
    },

    search(query, listener) {
      const take = (progress: SearchProgress): void => {
        if (progress.done) stop()
        listener(progress)
      }
      const crashed = (problem: Problem): void => take({ results: [], searched: 0, total: 0, done: true, problem })
      const stop = subscribe({ subscribe: 'search', args: () => [query], listener: take, crashed })
      return stop
    },

    async close() {
      closed = true
      clearTimeout(timer)
      await worker?.terminate()
    },
  }
}
