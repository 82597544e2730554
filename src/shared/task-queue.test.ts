import { expect, test, vi } from 'vitest'
import { TaskQueue } from './task-queue'

test('a task starts once the one before it has settled, even by failing', async () => {
  const queue = new TaskQueue()
  const gate = Promise.withResolvers()
  const [first, second] = [vi.fn(() => gate.promise), vi.fn(() => 'done')]
  const results = Promise.allSettled([queue.run(first), queue.run(second)])
  await expect.poll(() => first).toHaveBeenCalled()
  expect([second.mock.calls, queue.isIdle]).toEqual([[], false])
  gate.reject('failed')
  expect(await results).toMatchObject([{ reason: 'failed' }, { value: 'done' }])
  expect(queue.isIdle).toBe(true)
})
