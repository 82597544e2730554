/**
 * An ACP agent that costs next to nothing, so that streaming figures are the app's own. It writes no log.
 * The prompt `<name> <count>` is answered with that many chunks, a thousand a second, and then `Finished <name>.`
 */
import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'

const send = (message: object) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }))

const methods = {
  initialize: () => ({
    protocolVersion: 1,
    agentInfo: { name: 'flood', version: '1000.0.0' },
    agentCapabilities: { sessionCapabilities: { resume: {}, close: {} } },
  }),
  async 'session/prompt'({ sessionId, prompt }) {
    const [name, count] = prompt[0].text.split(' ')
    const say = (text: string) => {
      const update = { sessionUpdate: 'agent_message_chunk', messageId: name, content: { type: 'text', text } }
      send({ method: 'session/update', params: { sessionId, update } })
    }
    const started = performance.now()
    for (let sent = 0; sent < Number(count); sent++) {
      if (sent > performance.now() - started) await sleep(1)
      say(sent % 60 === 59 ? 'done.\n\n' : sent % 20 === 7 ? '**bold** ' : 'word ')
    }
    say(`\n\nFinished ${name}.`)
    return { stopReason: 'end_turn' }
  },
}

async function answer({ id, method, params }) {
  if (id !== undefined) send({ id, result: (await methods[method]?.(params)) ?? {} })
}

for await (const line of createInterface(process.stdin)) void answer(JSON.parse(line))
