/**
 * The `Library` interface over a worker thread. When the thread dies, calls in flight fail with the cause, and a new
 * thread takes over: the list and followed logs carry on where they were, and a search ends with the cause.
 */
import type { Worker } from 'node:worker_threads'
import { Failure, type Problem } from '../../../shared/problem'
import type { SearchProgress } from '../../../shared/search'
import type { Subscription } from '../rpc'
import { Thread } from '../threads/thread'
import type { FollowListener, Library, Unsubscribe } from './library'
import { acrossRestarts } from './list-feed'

/** The pause before a restart doubles while threads keep dying young. */
const restartMs = { first: 50, longest: 30_000 }
const crash: Problem = { key: 'library.crashed', remedies: ['retry'] }

type Environments = Parameters<Library['setEnvironment']>

type Call = Exclude<keyof Library, Subscription<Library> | 'close'>

interface Subscriber {
  /** Called again for each new thread. */
  start(thread: Thread<Library>): Unsubscribe
  stop?: Unsubscribe
}

/** `first` is a thread that has been started ahead. */
export function remoteLibrary(initial: Environments, spawn: () => Worker, first = spawn()): Library {
  const subscribers = new Set<Subscriber>()
  let environments = initial
  let thread: Thread<Library> | undefined
  let timer: NodeJS.Timeout | undefined
  let pauseMs = restartMs.first
  let closed = false

  function running(): Thread<Library> | undefined {
    return thread || closed ? thread : employ(spawn())
  }

  function employ(worker: Worker): Thread<Library> {
    clearTimeout(timer)
    const started = Date.now()
    thread = new Thread(worker, crash, () => {
      thread = undefined
      if (closed) return
      pauseMs = Date.now() - started > restartMs.longest ? restartMs.first : Math.min(pauseMs * 2, restartMs.longest)
      timer = setTimeout(running, pauseMs)
    })
    // It fails only with the thread.
    thread.call('setEnvironment', ...environments).catch(() => {})
    for (const subscriber of subscribers) subscriber.stop = subscriber.start(thread)
    return thread
  }

  function remote<Name extends Call>(name: Name): Library[Name] {
    const method = async (...args: Parameters<Library[Name]>): Promise<unknown> => {
      const current = running()
      if (!current) throw new Failure(crash)
      return current.call(name, ...args)
    }
    return method as Library[Name]
  }

  function subscribe(start: Subscriber['start']): Unsubscribe {
    const current = running()
    const subscriber: Subscriber = { start, stop: current && start(current) }
    subscribers.add(subscriber)
    return () => {
      if (subscribers.delete(subscriber)) subscriber.stop?.()
    }
  }

  employ(first)
  return {
    list: remote('list'),
    presences: remote('presences'),
    refresh: remote('refresh'),
    prioritize: remote('prioritize'),
    find: remote('find'),
    page: remote('page'),
    end: remote('end'),
    after: remote('after'),
    setup: remote('setup'),
    image: remote('image'),
    holders: remote('holders'),
    prepareSearch: remote('prepareSearch'),
    markdown: remote('markdown'),

    setEnvironment(inherited, byAgent) {
      environments = [{ ...inherited }, byAgent]
      return remote('setEnvironment')(...environments)
    },

    watch(listener) {
      const feed = acrossRestarts(listener)
      return subscribe((current) => {
        feed.restarted()
        return current.subscribe('watch', [feed.take])
      })
    },

    watchPresences: (listener) => subscribe((current) => current.subscribe('watchPresences', [listener])),

    follow(ref, from, listener) {
      let cursor = from
      const take: FollowListener = (change, end) => {
        cursor = end
        if (change === 'stale') stop()
        listener(change, end)
      }
      const stop = subscribe((current) => current.subscribe('follow', [ref, cursor, take]))
      return stop
    },

    search(query, listener) {
      const take = (progress: SearchProgress): void => {
        if (progress.done) stop()
        listener(progress)
      }
      const crashed = (problem: Problem): void => take({ results: [], searched: 0, total: 0, done: true, problem })
      const stop = subscribe((current) => current.subscribe('search', [query, take], crashed))
      return stop
    },

    async close() {
      closed = true
      for (const { stop } of subscribers) stop?.()
      clearTimeout(timer)
      await thread?.end()
    },
  }
}
