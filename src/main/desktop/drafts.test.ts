import { expect, onTestFinished, test } from 'vitest'
import { createSandbox } from '../../../e2e/support/sandbox'
import { UserData } from '../storage/user-data'
import { draftHandlers, forgettingTaken } from './drafts'

const message = (id) => ({ id, at: 1, blocks: [{ type: 'text', text: id }] })

test('a message that a log takes while Rejoin quits leaves its draft, and all else stays', async () => {
  const { home: folder, remove } = createSandbox({ agents: false })
  onTestFinished(remove)
  const data = new UserData(folder, expect.unreachable)
  const stored = { a: ['', 'taken'], b: ['typed', 'also taken', 'returned', 'never held'], c: ['', 'far'] }
  for (const [key, [text, ...ids]] of Object.entries(stored))
    await draftHandlers(data)['drafts.set']({ key, draft: { text, attachments: [], queued: ids.map(message) } })
  const states = new Map([
    ['a', { machine: '.', messages: [message('taken')] }],
    ['b', { machine: '.', messages: ['also taken', 'returned'].map(message) }],
    ['c', { machine: 'box', messages: [message('far')] }],
  ])

  await forgettingTaken(data, { states }, async () => {
    states.clear()
    states.set('b', { machine: '.', messages: [message('returned')] })
  })

  const next = new UserData(folder, expect.unreachable)
  expect((await next.draftKeys()).sort()).toEqual(['b', 'c'])
  expect(next.draft('b').value.draft).toMatchObject({ text: 'typed', queued: ['returned', 'never held'].map(message) })
})
