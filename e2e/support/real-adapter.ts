/** A real adapter on a sandbox and the scripted model, spoken to with no host between. All three end with the test. */
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { Adapter } from '../../src/main/host/acp/adapter.ts'
import { Traffic } from '../../src/main/host/acp/traffic.ts'
import { Transcriber } from '../../src/main/host/acp/transcriber.ts'

export async function startAdapter(agent, box, model) {
  const launch = { command: join(box.bin, agent.program), args: [], env: box.env }
  const adapter = new Adapter({ agent, launch, traffic: new Traffic(), interactive: true })
  onTestFinished(async () => {
    await adapter.stop()
    await model.close()
    box.remove()
  })
  await adapter.ready
  return {
    adapter,
    request: (method, params) => adapter.ask((peer) => peer.request(method, params)),
    /** Gathers a session's items, gives each request for approval the same answer, and declines questions. */
    async transcribe(sessionId: string, answer: 'allow_once' | 'reject_once') {
      const transcriber = new Transcriber(agent)
      const items = []
      const listener = {
        update: (notification) => items.push(...transcriber.update(notification)),
        requests: {
          permission: async ({ options }) => ({
            outcome: { outcome: 'selected', optionId: options.find(({ kind }) => kind === answer).optionId },
          }),
          question: async () => ({ action: 'decline' }),
        },
      }
      await adapter.listen(sessionId, listener)
      return { transcriber, items, listener }
    },
  }
}
