import { expect, test } from 'vitest'
import { optionsOf, selectOf } from '../acp/options'
import { GuardedSession } from './guarded-session'

// The real adapter does this only when it wins a race with Claude Code.
test.for([
  ['acceptEdits', 'default'],
  ['plan', 'plan'],
  ['auto', 'auto'],
])('an agent that answers a change of model with %s ends up in %s', async ([answered, expected]) => {
  const options = ['default', 'acceptEdits', 'plan', 'auto'].map((value) => ({ value, name: value }))
  const answer = (mode, model) => ({
    configOptions: [
      { id: 'mode', type: 'select', currentValue: mode, options },
      { id: 'model', type: 'select', currentValue: model, options: [] },
    ],
  })
  const peer = { request: async (_, { configId, value }) => answer(configId === 'mode' ? value : answered, 'small') }
  const adapter = { agent: { name: 'Agent' }, ask: (question) => question(peer) }
  const session = new GuardedSession({ adapter }, {}, 'id')
  session.learn({ options: optionsOf(answer('auto', 'large')) })
  await session.setOption('model', 'small')
  expect(selectOf(session.facts.options, 'mode').value).toBe(expected)
})
