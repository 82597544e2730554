import { expect, onTestFinished, test } from 'vitest'
import { createSandbox } from '../../../../e2e/support/sandbox'
import { settings } from '../../../shared/settings'
import { agentEnvironments } from './environment'

test('an agent that has files gets an environment to read them by, and one that has none does not', () => {
  const box = createSandbox({ agents: false })
  onTestFinished(box.remove)
  box.write('.gemini/tmp/project/chats/.keep', '')
  const environments = agentEnvironments(settings.parse({}), box.env)
  expect([environments.claude, environments.gemini, environments.copilot]).toEqual([box.env, box.env, undefined])
})
