// The real adapter does these only when it wins or loses a race with Claude Code.
import { expect, test } from 'vitest'
import { optionsOf, selectOf } from '../acp/options'
import { GuardedSession } from './guarded-session'

const options = ['default', 'acceptEdits', 'plan', 'auto'].map((value) => ({ value, name: value }))
const config = (mode, model) => ({
  configOptions: [
    { id: 'mode', type: 'select', currentValue: mode, options },
    { id: 'model', type: 'select', currentValue: model, options: [] },
  ],
})

/** In auto mode with the large model. `answer` gets every request but one for a mode. */
function start(answer) {
  const request = async (_, { configId, value }) => (configId === 'mode' ? config(value, 'small') : answer())
  const session = new GuardedSession(
    { adapter: { agent: { name: 'Agent' }, ask: (ask) => ask({ request }) } },
    {},
    'id',
  )
  session.learn({ options: optionsOf(config('auto', 'large')) })
  const tell = (sessionUpdate, more) => session.update({ sessionId: 'id', update: { sessionUpdate, ...more } })
  return { session, tell, mode: () => selectOf(session.facts.options, 'mode').value }
}

test.for([
  ['acceptEdits', 'default'],
  ['plan', 'plan'],
  ['auto', 'auto'],
])('an agent that answers a change of model with %s ends up in %s', async ([answered, expected]) => {
  const { session, mode } = start(() => config(answered, 'small'))
  await session.setOption('model', 'small')
  expect(mode()).toBe(expected)
})

test.for([0, 1, 2])(
  'a command’s change of model leaves accept-edits, with %i of its updates in the turn',
  async (count) => {
    const updates = [
      () => tell('current_mode_update', { currentModeId: 'acceptEdits' }),
      () => tell('config_option_update', config('acceptEdits', 'small')),
    ]
    const { session, tell, mode } = start(() => {
      for (const update of updates.splice(0, count)) update()
      return { stopReason: 'end_turn' }
    })
    await session.prompt({ id: 'one', at: 0, blocks: [{ type: 'text', text: '/model small' }] })
    expect(mode()).toBe(count === 2 ? 'default' : count === 1 ? 'acceptEdits' : 'auto')
    for (const update of updates) update()
    await expect.poll(mode).toBe('default')
  },
)

test('a mode that the user chose in a request stays, since the model is the same', async () => {
  const { tell, mode } = start(expect.unreachable)
  tell('current_mode_update', { currentModeId: 'acceptEdits' })
  tell('config_option_update', config('acceptEdits', 'large'))
  await new Promise(setImmediate)
  expect(mode()).toBe('acceptEdits')
})
