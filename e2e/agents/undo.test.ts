import { testOwnChanges } from '../support/live-undo.ts'

for (const agent of ['opencode', 'gemini', 'copilot']) testOwnChanges(agent, [agent])
