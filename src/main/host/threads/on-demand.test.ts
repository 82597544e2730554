import { Worker } from 'node:worker_threads'
import { expect, test, vi } from 'vitest'
import { OnDemand } from './on-demand'

const script = `
const { parentPort, threadId, workerData } = require('node:worker_threads')
const call = (name) => {
  if (name === 'name') return workerData.NAME + threadId
  process.nextTick(() => {
    throw new Error('Out of memory')
  })
  return new Promise(() => {})
}
const answer = (receive) => void parentPort.on('message', receive)
import('birpc').then(({ createBirpc }) => createBirpc({ call }, { post: (data) => parentPort.postMessage(data), on: answer }))`

function onDemand(options) {
  const workers = []
  const start = (given) => workers[workers.push(new Worker(script, { ...given, eval: true })) - 1]
  const environment = async () => ({ NAME: 'thread ' })
  const crash = { key: 'common.threadCrashed' }
  const running = () => workers.filter(({ threadId }) => threadId > 0).length
  return { thread: new OnDemand({ start, environment, crash, lingerMs: 0, ...options }), running }
}

test('calls share one thread, which stays while it is needed and then ends quietly', async () => {
  let needed = true
  const crashed = vi.fn()
  const { thread, running } = onDemand({ isNeeded: () => needed, crashed })
  expect(thread.isActive).toBe(false)
  const [first, second] = await Promise.all([thread.call('name'), thread.call('name')])
  expect([second, await thread.call('name')]).toEqual([first, first])

  needed = false
  await thread.call('name')
  await expect.poll(running, { timeout: 20_000 }).toBe(0)
  expect(await thread.call('name')).not.toBe(first)
  expect(crashed).not.toHaveBeenCalled()
})

test('a crash fails the calls in flight with its cause, and the next call gets a new thread', async () => {
  const crashed = vi.fn()
  const { thread } = onDemand({ crashed })
  const problem = { key: 'common.threadCrashed', detail: 'Out of memory' }
  const outcomes = await Promise.allSettled([thread.call('crash'), thread.call('crash')])
  expect(outcomes).toMatchObject([{ reason: { problem } }, { reason: { problem } }])
  expect(crashed).toHaveBeenCalledExactlyOnceWith(problem)
  expect(await thread.call('name')).toMatch(/^thread \d+$/)
})
