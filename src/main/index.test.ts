import { EventEmitter } from 'node:events'
import { setImmediate } from 'node:timers/promises'
import { expect, test, vi } from 'vitest'

const thread = new EventEmitter()
const startDesktop = vi.fn()
vi.mock('electron', () => ({
  app: { commandLine: { hasSwitch: () => true }, requestSingleInstanceLock: () => true, getPath: () => '' },
}))
vi.mock('./compile-cache', () => ({ keepCompiledIn() {} }))
vi.mock('./host/library/spawn', () => ({ spawnLibraryThread: () => thread }))
vi.mock('./desktop/start', () => ({ startDesktop }))

test.each(['online', 'error'])('keeps Chromium from the environment until the thread’s %s event', async (event) => {
  vi.resetModules()
  startDesktop.mockClear()
  const ended = vi.fn()
  const loading = import('./index').then(ended)
  await expect.poll(() => startDesktop).toHaveBeenCalledWith(thread)
  await setImmediate()
  expect(ended).not.toHaveBeenCalled()
  thread.emit(event)
  await loading
})
