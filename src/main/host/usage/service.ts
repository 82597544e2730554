/** The reader as its thread serves it: one pass at a time, and the latest one wins. */
import type { UsageProgress } from '../../../shared/usage'
import type { Unsubscribe } from '../rpc'
import type { Reading, Request, UsageReader } from './reader'

export interface UsageService {
  /** Undefined when it was cancelled, or another took its place. */
  read(id: number, request: Request): Promise<Reading | undefined>
  cancel(): void
  onProgress(listener: (progress: UsageProgress & { id: number }) => void): Unsubscribe
}

export function createService(reader: UsageReader): UsageService {
  let running = new AbortController()
  let last: Promise<unknown> = Promise.resolve()
  let listener: Parameters<UsageService['onProgress']>[0] | undefined
  return {
    read(id, request) {
      running.abort()
      const { signal } = (running = new AbortController())
      const read = () => reader.read(request, (progress) => listener?.({ id, ...progress }), signal)
      const pass = last.then(() => (signal.aborted ? undefined : read()))
      last = pass.catch(() => {})
      return pass
    },
    cancel: () => running.abort(),
    onProgress(next) {
      listener = next
      return () => (listener = undefined)
    },
  }
}
