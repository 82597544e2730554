import { testOwnChanges } from '../support/live-undo.ts'

const except = ['a question', 'a server']
for (const agent of ['opencode', 'copilot']) testOwnChanges(agent, { cached: [agent], except })
testOwnChanges('gemini', { cached: ['gemini'], except: [...except, 'a subagent'] })
