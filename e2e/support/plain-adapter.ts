#!/usr/bin/env node
/**
 * An ACP agent with the habits of several real ones. It lists only the folder that it is asked about, or with `no-list`
 * nothing. It sends `models`, offers thinking both as modes and as an option, and has a toggle whose choices are "On"
 * and "Off". The prompt "edit" asks for permission, with a patch beside the diff.
 * Its sessions are in `$HOME/plain.json`, and the folder of each start is noted in `$HOME/starts`.
 */
import { randomUUID } from 'node:crypto'
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'

const flags = process.argv.slice(2)
const file = join(homedir(), 'plain.json')
const stored = () => (existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {})
const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`)
const say = (sessionId, from, text) => {
  const update = { sessionUpdate: `${from}_message_chunk`, content: { type: 'text', text } }
  send({ method: 'session/update', params: { sessionId, update } })
}

const levels = ['low', 'high']
const select = (id, name, names) => {
  const options = names.map((label) => ({ value: label.toLowerCase(), name: label }))
  return { id, name, type: 'select', currentValue: options[0].value, options }
}
const offer = {
  modes: { currentModeId: 'low', availableModes: levels.map((id) => ({ id, name: id })) },
  models: { currentModelId: 'small', availableModels: ['small', 'large'].map((id) => ({ modelId: id, name: id })) },
  configOptions: [select('thinking', 'Thinking', levels), select('allow', 'Allow All', ['Off', 'On'])],
}
const session = { cwd: '', model: 'small' }
const answered = Promise.withResolvers<{ outcome: { optionId: string } }>()

async function askToEdit(sessionId) {
  const path = join(session.cwd, 'notes.txt')
  const diff = `--- ${path}\n+++ ${path}\n@@ -1,1 +1,1 @@\n-first draft\n+final wording\n`
  const content = [{ type: 'diff', path, oldText: 'first draft\n', newText: 'final wording\n' }]
  const toolCall = { toolCallId: 'edit', kind: 'edit', title: 'Edit', rawInput: { filepath: path, diff }, content }
  const options = [
    { optionId: 'yes', name: 'Yes', kind: 'allow_once' },
    { optionId: 'all', name: 'Yes, and allow all edits in this folder during this session', kind: 'allow_always' },
    { optionId: 'no', name: 'No, and tell the agent what to do differently', kind: 'reject_once' },
  ]
  send({ id: 'question', method: 'session/request_permission', params: { sessionId, toolCall, options } })
  say(sessionId, 'agent', `Answered ${(await answered.promise).outcome.optionId}. `)
}

function replay({ sessionId, cwd }) {
  const { prompts } = stored()[sessionId] ?? {}
  if (!prompts) throw { code: -32002, message: 'Resource not found' }
  for (const text of prompts) {
    say(sessionId, 'user', text)
    say(sessionId, 'agent', `Earlier: ${text}`)
  }
  session.cwd = cwd
  return offer
}

const methods = {
  initialize: () => ({
    protocolVersion: 1,
    agentCapabilities: { loadSession: true, sessionCapabilities: flags.includes('no-list') ? {} : { list: {} } },
    _meta: { sessionRead: { supported: flags.includes('reads') } },
  }),
  'session/list'({ cwd = process.cwd() }) {
    if (!existsSync(cwd)) throw { code: -32602, message: 'No such folder' }
    const all = Object.entries(stored()).map(([sessionId, { prompts, ...rest }]) => ({
      sessionId,
      title: prompts[0],
      ...rest,
    }))
    return { sessions: all.filter((other) => other.cwd === cwd) }
  },
  'session/new'({ cwd }) {
    session.cwd = cwd
    return { sessionId: randomUUID(), ...offer }
  },
  'session/load': replay,
  '_session/read': replay,
  'session/set_model'({ modelId }) {
    session.model = modelId
    return {}
  },
  async 'session/prompt'({ sessionId, prompt: [{ text }] }) {
    const prompts = [...(stored()[sessionId]?.prompts ?? []), text]
    const updatedAt = new Date().toISOString()
    writeFileSync(file, JSON.stringify({ ...stored(), [sessionId]: { cwd: session.cwd, prompts, updatedAt } }))
    if (text === 'edit') await askToEdit(sessionId)
    say(sessionId, 'agent', `The ${session.model} model heard: ${text}`)
    return { stopReason: 'end_turn' }
  },
}

appendFileSync(join(homedir(), 'starts'), `${process.cwd()}\n`)
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params, result } = JSON.parse(line)
  if (id === 'question') answered.resolve(result)
  if (!methods[method]) continue
  Promise.try(methods[method], params).then(
    (value) => send({ id, result: value }),
    (error) => send({ id, error }),
  )
}
