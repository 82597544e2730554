#!/usr/bin/env node
/**
 * A stand-in for `dsh --profile acp`, written from dsh's source and recordings: its ACP dialect and errors, its logs and
 * lock, and its plugin events. DSH_STAND_IN_VERSION sets its version, and DSH_STAND_IN_PLUGINS=off ignores `--patch`.
 */
import { randomUUID } from 'node:crypto'
import { existsSync, readFileSync, realpathSync } from 'node:fs'
import { isAbsolute } from 'node:path'
import { createInterface } from 'node:readline'
import { pathToFileURL } from 'node:url'
import { parseArgs } from 'node:util'
import { headerOf, listStore, storeImage } from './files.ts'
import { dshHome, listeners, Session } from './session.ts'
import { runTurn } from './turn.ts'

const { values: options } = parseArgs({
  options: { version: { type: 'boolean' }, profile: { type: 'string' }, patch: { type: 'string', multiple: true } },
})
if (options.version) {
  console.log(process.env.DSH_STAND_IN_VERSION ?? '0.2.0-rc.2')
  process.exit()
}
if (options.profile !== 'acp') throw new Error('The stand-in dsh has only the acp profile.')

for (const patch of process.env.DSH_STAND_IN_PLUGINS === 'off' ? [] : (options.patch ?? [])) {
  const { parse } = await import('yaml')
  for (const { name } of parse(readFileSync(patch, 'utf8')).flatMap((entry) => entry.insert ?? [])) {
    const plugin = await import(pathToFileURL(name).href)
    plugin.apply({ on: (event, listener) => (listeners[event] ??= []).push(listener), effect: (start) => start() })
  }
}

const sessions = new Map<string, Session>()
const questions = new Map<number, (result) => void>()
const send = (message: object) => process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`)
const refusal = (rpcCode: number, message: string) => Object.assign(new Error(message), { rpcCode })
const invalid = (text: string) => refusal(-32602, `Invalid params: ${text}`)
const real = (path: string) => (existsSync(path) ? realpathSync(path) : path)

function opened(sessionId: string): Session {
  const session = sessions.get(sessionId)
  if (!session) throw invalid(`unknown session: ${sessionId}`)
  return session
}

function configOptions({ rows }: Session) {
  const choices = ['deepseek-v4-flash', 'deepseek-v4-pro'].map((name) => ({
    name,
    value: JSON.stringify(['deepseek-official', name]),
  }))
  const currentValue = JSON.stringify([rows.route.provider, rows.route.model])
  const groups = [{ group: 'deepseek-official', name: 'DeepSeek', options: choices }]
  return [{ id: 'model', name: 'Model', category: 'model', type: 'select', currentValue, options: groups }]
}

function admit(block) {
  if (block.type === 'text') return block
  if (block.type === 'resource_link')
    return { type: 'text', text: `[resource_link name=${block.name} uri=${block.uri}]` }
  if (block.type !== 'image') throw invalid(`unsupported content: ${block.type}`)
  return storeImage(dshHome, block)
}

const methods = {
  initialize: () => ({
    protocolVersion: 1,
    agentInfo: { name: 'deepseek-harness-acp', version: '0.0.1' },
    authMethods: [],
    agentCapabilities: {
      mcpCapabilities: { http: true },
      promptCapabilities: { image: true, audio: false, embeddedContext: false },
      sessionCapabilities: { close: {}, list: {}, resume: {} },
    },
  }),

  async 'session/new'({ cwd }) {
    if (!isAbsolute(cwd)) throw invalid(`cwd must be an absolute path: ${cwd}`)
    const session = await Session.create(headerOf({ id: randomUUID(), cwd }))
    sessions.set(session.id, session)
    return { sessionId: session.id, configOptions: configOptions(session) }
  },

  'session/list'({ cwd, cursor }) {
    const all = Array.from(listStore(dshHome).values(), ({ header }) => header)
      .filter((header) => !header.parentSession && !sessions.has(header.id) && (!cwd || header.cwd === cwd))
      .sort((a, b) => b.createdAt - a.createdAt)
    const next = Number(cursor ?? 0) + 100
    const page = all.slice(next - 100, next).map((header) => ({ sessionId: header.id, cwd: header.cwd }))
    return { sessions: page, nextCursor: next < all.length ? String(next) : undefined }
  },

  async 'session/resume'({ sessionId, cwd }) {
    if (sessions.has(sessionId)) throw invalid(`session is already active: ${sessionId}`)
    const stored = listStore(dshHome).get(sessionId)
    if (!stored || stored.header.parentSession) throw invalid(`session is not resumable: ${sessionId}`)
    if (real(stored.header.cwd) !== real(cwd)) throw invalid(`session cwd does not match: ${cwd}`)
    const session = await Session.resume(stored)
    const { provider } = session.rows.route
    if (!provider.startsWith('deepseek-')) {
      await session.close()
      throw new Error(`no adapter registered for provider "${provider}"`)
    }
    sessions.set(sessionId, session)
    return { configOptions: configOptions(session) }
  },

  'session/set_config_option'({ sessionId, configId, value }) {
    if (configId !== 'model') throw invalid(`unknown session config option: ${configId}`)
    const session = opened(sessionId)
    const [provider, model] = JSON.parse(value)
    session.rows.route = { provider, model }
    session.rows.requestHeader('change')
    return { configOptions: configOptions(session) }
  },

  async 'session/prompt'({ sessionId, prompt }) {
    const session = opened(sessionId)
    if (session.turn) throw invalid('a prompt is already in flight for this session')
    const stop = new AbortController()
    const update = (change: object) => send({ method: 'session/update', params: { sessionId, update: change } })
    const mayRun = (toolCallId: string) =>
      new Promise<boolean>((answer) => {
        const id = questions.size + 1
        questions.set(id, (result) => answer(result?.outcome.optionId === 'allow-once'))
        stop.signal.addEventListener('abort', () => answer(false))
        const allow = { optionId: 'allow-once', name: 'Allow once', kind: 'allow_once' }
        const reject = { optionId: 'reject-once', name: 'Reject', kind: 'reject_once' }
        const params = { sessionId, toolCall: { toolCallId }, options: [allow, reject] }
        send({ id, method: 'session/request_permission', params })
      })
    const done = runTurn(session, prompt.map(admit), { update, mayRun }, stop.signal)
    session.turn = { stop, done }
    const { kind, error } = await done
    session.turn = undefined
    if (error) throw refusal(-32603, `Internal error: turn failed: ${error.message}`)
    return { stopReason: kind === 'aborted' ? 'cancelled' : 'end_turn' }
  },

  'session/cancel': ({ sessionId }) => sessions.get(sessionId)?.turn?.stop.abort({ kind: 'user' }),

  async 'session/close'({ sessionId }) {
    const session = opened(sessionId)
    sessions.delete(sessionId)
    await session.close()
    return {}
  },
}

async function receive({ id, method, params, result }): Promise<void> {
  if (method === undefined) return questions.get(id)?.(result)
  try {
    if (!Object.hasOwn(methods, method)) throw refusal(-32601, `Method not found: ${method}`)
    const answer = await methods[method](params)
    if (id !== undefined) send({ id, result: answer })
  } catch ({ rpcCode, message }) {
    const internal = { code: -32603, message: 'Internal error', data: { details: message } }
    if (id !== undefined) send({ id, error: rpcCode ? { code: rpcCode, message } : internal })
  }
}

for await (const line of createInterface({ input: process.stdin })) void receive(JSON.parse(line))
await Promise.all(Array.from(sessions.values(), (session) => session.close()))
process.exit()
