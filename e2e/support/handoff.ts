/** The live sessions, with the host's calls for continuing one in another agent. */
import { handoffHandlers } from '../../src/main/host/handoff/handlers.ts'
import { startLiveSessions } from './live-sessions.ts'

export async function startHandoff(options?: Parameters<typeof startLiveSessions>[0]) {
  const app = await startLiveSessions(options)
  const sessions = { find: (id, agent) => app.library.find(id, agent), isStored: () => true }
  const handlers = handoffHandlers({ ...app.host, liveSessions: app.liveSessions, sessions })
  return {
    ...app,
    briefOf: handlers['handoff.brief'],
    hold: ({ ref }, original) => handlers['handoff.holdMode']({ ...ref, original }),
  }
}
