/**
 * The `Library` interface over a worker thread. When the thread dies, calls in flight fail with the cause, and a new
 * thread takes over: the list and followed logs carry on where they were, and a search ends with the cause.
 */
import type { Worker } from 'node:worker_threads'
import { Failure, type Problem } from '../../../shared/problem'
import type { SearchProgress } from '../../../shared/search'
import type { Environment } from '../environment'
import { Thread } from '../threads/thread'
import type { FollowListener, Library, Unsubscribe } from './library'
import { acrossRestarts } from './list-feed'
import type { Call, Heard, ServedLibrary, Subscription } from './protocol'

/** The pause before a restart doubles while threads keep dying young. */
const restartMs = { first: 50, longest: 30_000 }
const crash: Problem = { key: 'library.crashed', remedies: ['retry'] }

type LibraryThread = Thread<ServedLibrary, Heard>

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
  const subscribers = new Map<number, Subscriber>()
  let environment = { ...initial }
  let thread: LibraryThread | undefined
  let timer: NodeJS.Timeout | undefined
  let pauseMs = restartMs.first
  let lastId = 0
  let closed = false
  let waiting = ready?.then(() => {
    waiting = undefined
    running()
  })

  function running(): LibraryThread | undefined {
    if (thread || closed || waiting) return thread
    clearTimeout(timer)
    const started = Date.now()
    thread = new Thread(spawn(environment), crash, {
      event({ id, args }) {
        const subscriber = subscribers.get(id)
        if (subscriber) Reflect.apply(subscriber.listener, undefined, args)
      },
      ended(problem) {
        thread = undefined
        if (closed) return
        pauseMs = Date.now() - started > restartMs.longest ? restartMs.first : Math.min(pauseMs * 2, restartMs.longest)
        timer = setTimeout(running, pauseMs)
        for (const subscriber of subscribers.values()) subscriber.crashed?.(problem)
      },
    })
    for (const [id, subscriber] of subscribers) tell('subscribe', id, subscriber.subscribe, subscriber.args())
    return thread
  }

  /** If the thread dies first, the next one is told of every subscription anyway. */
  function tell<Name extends 'subscribe' | 'unsubscribe'>(name: Name, ...args: Parameters<ServedLibrary[Name]>): void {
    thread?.call(name, ...args).catch(() => {})
  }

  function remote<Name extends Call>(name: Name): Library[Name] {
    const method = async (...args: Parameters<ServedLibrary[Name]>): Promise<unknown> => {
      if (waiting) await waiting
      const current = running()
      if (!current) throw new Failure(crash)
      return current.call(name, ...args)
    }
    return method as Library[Name]
  }

  function subscribe(subscriber: Subscriber): Unsubscribe {
    const id = ++lastId
    running()
    subscribers.set(id, subscriber)
    tell('subscribe', id, subscriber.subscribe, subscriber.args())
    return () => {
      if (subscribers.delete(id)) tell('unsubscribe', id)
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
      await thread?.end()
    },
  }
}
