import { setImmediate } from 'node:timers/promises'
import { MessageChannel } from 'node:worker_threads'
import { expect, onTestFinished, test, vi } from 'vitest'
import { serveThread } from '../threads/thread'
import { remoteLibrary } from './remote'

test('starts no thread until it may, and then serves what was asked meanwhile', async () => {
  const { port1, port2 } = new MessageChannel()
  onTestFinished(() => port1.close())
  const watch = vi.fn(() => () => {})
  serveThread({ watch, find: (id: string) => `session ${id}` }, port2)
  const spawn = vi.fn(() => port1)
  const ready = Promise.withResolvers()
  const library = remoteLibrary([{}], spawn, ready.promise)
  library.watch(() => {})
  const found = library.find('a')
  await setImmediate()
  expect(spawn).not.toHaveBeenCalled()

  ready.resolve()
  expect(await found).toBe('session a')
  expect(watch).toHaveBeenCalledOnce()
})
