import { EventEmitter } from 'node:events'
import { expect, test, vi } from 'vitest'
import { Failure } from '../../shared/problem'
import { Client, serve } from './rpc'

function overJson(api) {
  const wire = new EventEmitter()
  const port = (from, to) => ({
    post: (message) => setImmediate((line) => wire.emit(to, JSON.parse(line)), JSON.stringify(message)),
    listen: (receive) => wire.on(from, receive),
  })
  return { wire, stop: serve(port('server', 'client'), api), client: new Client(port('client', 'server')) }
}

function ticker() {
  const listeners = new Set()
  const api = {
    watch(name, listener) {
      const own = (count) => listener(name, count)
      listeners.add(own)
      return () => listeners.delete(own)
    },
    tick: (count) => listeners.forEach((listener) => listener(count)),
    hang: () => new Promise(() => {}),
  }
  return { listeners, ...overJson(api) }
}

test('a call gives its result, or fails with the problem that was thrown', async () => {
  const problem = { key: 'library.noLog', values: { id: 'a' }, remedies: ['retry'] }
  const { client, wire } = overJson({
    greet: async (name = 'nobody') => `Hello, ${name}`,
    nothing: () => {},
    refuse: () => Promise.reject(new Failure(problem)),
    break: () => JSON.parse('{'),
    unsendable: () => 1n,
  })
  wire.emit('server', null)
  expect(await client.call('greet', undefined)).toBe('Hello, nobody')
  expect(await client.call('nothing')).toBeUndefined()
  await expect(client.call('refuse')).rejects.toEqual(new Failure(problem))
  for (const name of ['break', 'unsendable', 'constructor', 'missing']) {
    await expect(client.call(name)).rejects.toMatchObject({ problem: { key: 'common.unexpected' } })
  }
})

test('events arrive before the result of the call that caused them, until they are stopped', async () => {
  const { client, listeners, stop } = ticker()
  const heard = []
  const listener = (name, count) => heard.push(name + count)
  const stopFirst = client.subscribe('watch', ['a', listener])
  client.subscribe('watch', ['b', listener])
  await client.call('tick', 1)
  expect(heard).toEqual(['a1', 'b1'])
  stopFirst()
  await client.call('tick', 2)
  expect([heard, listeners.size]).toEqual([['a1', 'b1', 'b2'], 1])
  stop()
  expect(listeners.size).toBe(0)
})

test('when the other end is gone, calls and subscriptions fail with the cause', async () => {
  const { client } = ticker()
  const problem = { key: 'common.threadCrashed', detail: 'Out of memory' }
  const [before, after] = [vi.fn(), vi.fn()]
  client.subscribe('watch', ['a', () => {}], before)
  const inFlight = client.call('hang')
  client.close(problem)
  client.subscribe('watch', ['b', () => {}], after)
  await expect(inFlight).rejects.toMatchObject({ problem })
  await expect(client.call('tick', 1)).rejects.toMatchObject({ problem })
  await expect.poll(() => [before.mock.calls, after.mock.calls]).toEqual([[[problem]], [[problem]]])
})
