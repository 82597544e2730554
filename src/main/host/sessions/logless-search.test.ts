import { expect, test, vi } from 'vitest'
import { Failure } from '../../../shared/problem'
import { localRef } from '../../../shared/session'
import { itemsOf } from '../library/fixtures/memory-source'
import { LoglessSearch } from './logless-search'

function agentWith(answers) {
  const read = vi.fn(async ({ sessionId }) => {
    if (answers[sessionId] instanceof Error) throw answers[sessionId]
    return itemsOf(answers[sessionId])
  })
  const logless = new LoglessSearch({ shown: () => undefined, read })
  const sessions = Object.keys(answers).map((id, index) => ({
    ...localRef('own', id),
    cwd: '',
    title: id,
    updatedAt: 9 - index,
  }))
  async function search(query) {
    const ids = []
    const problem = await logless.run(
      sessions,
      query,
      ({ sessionId }) => ids.push(sessionId),
      new AbortController().signal,
    )
    return { ids, problem }
  }
  return { read, sessions, search }
}

test('a session that cannot be read is counted, and hides no other', async () => {
  const { search } = agentWith({
    first: new Error('Damaged'),
    second: ['A deadlock', 'in postgres'],
    third: ['postgres'],
  })
  expect(await search({ text: 'postgres deadlock' })).toMatchObject({
    ids: ['second'],
    problem: { key: 'library.unsearched', values: { count: 1 } },
  })
})

test('a session that its agent does not show is found by title, and the result says so', async () => {
  const answers = { postgres: new Failure({ key: 'chat.cannotRead' }), other: ['postgres'] }
  const { search } = agentWith(answers)
  expect(await search({ text: 'postgres' })).toEqual({
    ids: ['postgres', 'other'],
    problem: { key: 'search.titlesOnly', values: { count: 1 } },
  })
  answers.postgres = ['A deadlock']
  expect(await search({ text: 'deadlock' })).toEqual({ ids: ['postgres'] })
})

test('a later search asks the agent only for what has changed', async () => {
  const answers = { bad: new Error('Damaged'), first: ['One'], second: ['Two'] }
  const { read, sessions, search } = agentWith(answers)
  await search({ text: 'one' })
  read.mockClear()
  answers.second = ['Two', 'Three']
  sessions[2].updatedAt++
  expect((await search({ text: 'three', toolOutput: true })).ids).toEqual(['second'])
  expect(read).toHaveBeenCalledExactlyOnceWith(sessions[2])
})
