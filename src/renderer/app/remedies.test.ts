import { expect, test, vi } from 'vitest'

test('a fork is offered only where the agent can fork, on the session’s own machine', async () => {
  vi.stubGlobal('addEventListener', () => {})
  vi.stubGlobal('window', { rejoin: { on: () => () => {} } })
  const { remedyAction } = await import('./remedies')
  const { usePreferences } = await import('./preferences')
  const { useMachines } = await import('./machines')
  usePreferences.setState({ agents: [{ id: 'claude' }, { id: 'copilot', lacks: ['fork'] }] })
  useMachines.setState({ agents: new Map([['far', { agents: [{ id: 'claude', lacks: ['fork'] }] }]]) })
  const offers = (machine, agent) =>
    Boolean(remedyAction('fork', { key: 'chat.held' }, { session: { machine, agent } }))
  expect([offers('.', 'claude'), offers('.', 'copilot'), offers('far', 'claude')]).toEqual([true, false, false])
})
