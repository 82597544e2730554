/**
 * An ACP agent that asks what the real ones cannot be scripted to: every kind of field, a link, and two permissions
 * at once for calls that it never announced. It says each answer back. It has modes but no options, and takes no images.
 * It keeps its process id in `$HOME/curious.pid`.
 */
import { writeFileSync } from 'node:fs'
import { createInterface } from 'node:readline'

const sessionId = String(process.pid)
const modes = { currentModeId: 'bold', availableModes: ['bold', 'careful'].map((id) => ({ id, name: id })) }
const properties = {
  name: { type: 'string', title: 'Name' },
  count: { type: 'integer', title: 'Count', minimum: 1, maximum: 5 },
  loud: { type: 'boolean', title: 'Loud' },
  colours: { type: 'array', title: 'Colours', items: { type: 'string', enum: ['red', 'green', 'blue'] } },
}

const write = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }))
const ask = (id, method, params) => write({ id, method, params: { sessionId, ...params } })
function say(text: string) {
  const update = { sessionUpdate: 'agent_message_chunk', content: { type: 'text', text: `${text}\n\n` } }
  write({ method: 'session/update', params: { sessionId, update } })
}

function askEverything() {
  say(`Mode: ${modes.currentModeId}`)
  const meters = [{ meterId: 'week', label: 'This week', usedPercent: 90 }]
  write({ method: 'quota/status_update', params: { pools: [{ poolId: 'plan', meters }] } })
  const options = [{ optionId: 'yes', name: 'Yes', kind: 'allow_once' }]
  for (const id of ['first', 'second']) {
    ask(id, 'session/request_permission', {
      toolCall: { toolCallId: id, rawInput: { command: `run ${id}\u202e` } },
      options,
    })
  }
  const requestedSchema = { type: 'object', properties, required: ['name'] }
  ask('form', 'elicitation/create', { mode: 'form', message: 'Tell me more', requestedSchema })
  ask('link', 'elicitation/create', {
    mode: 'url',
    message: 'Sign here',
    elicitationId: 'link',
    url: 'https://example.com/sign',
  })
}

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params, result } = JSON.parse(line)
  if (method === 'session/new') writeFileSync(`${process.env.HOME}/curious.pid`, sessionId)
  if (method === 'session/set_mode') modes.currentModeId = params.modeId
  if (method === 'session/prompt') askEverything()
  else if (!method) say(`${id}: \`${JSON.stringify(result)}\``)
  else if (id !== undefined)
    write({ id, result: method === 'initialize' ? { protocolVersion: 1 } : { sessionId, modes } })
}
