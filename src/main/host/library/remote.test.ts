import { EventEmitter } from 'node:events'
import { setImmediate } from 'node:timers/promises'
import { expect, test, vi } from 'vitest'
import { remoteLibrary } from './remote'

test('starts no thread until it may, and then serves what was asked meanwhile', async () => {
  const postMessage = vi.fn()
  const thread = Object.assign(new EventEmitter(), { postMessage })
  const spawn = vi.fn(() => thread)
  const ready = Promise.withResolvers()
  const library = remoteLibrary({}, spawn, ready.promise)
  library.watch(() => {})
  const found = library.find('a')
  await setImmediate()
  expect(spawn).not.toHaveBeenCalled()

  ready.resolve()
  await setImmediate()
  expect(postMessage.mock.calls.flat()).toMatchObject([{ args: [1, 'watch', []] }, { name: 'find', args: ['a'] }])
  thread.emit('message', { id: postMessage.mock.lastCall[0].id, outcome: { value: 'the session' } })
  expect(await found).toBe('the session')
})
