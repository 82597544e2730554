/** The live sessions on a sandbox, with the real library and no Electron, for tests of all that takes an adapter. */
import { join } from 'node:path'
import { expect, onTestFinished } from 'vitest'
import { createLiveSessions } from '../../src/main/host/live/create'
import { createLibrary } from '../../src/main/host/library/create.ts'
import { foldRows } from '../../src/shared/fold.ts'
import { windowCalls } from '../../src/shared/ipc/index.ts'
import { textOf } from '../../src/shared/items.ts'
import { settle } from '../../src/shared/problem.ts'
import { sessionKey } from '../../src/shared/session.ts'
import { settings as schema } from '../../src/shared/settings.ts'
import type { CachedAgent } from './cached-agents.ts'
import { type Scene, startModel } from './model.ts'
import { processesIn } from './processes.ts'
import { createSandbox } from './sandbox.ts'

export const soon = (read: () => unknown) => expect.poll(read, { timeout: 20_000, interval: 10 })

export function wayward(...flags: string[]) {
  const args = [join(import.meta.dirname, 'wayward-adapter.ts'), ...flags]
  return { customAgents: [{ id: 'wayward', name: 'Wayward', command: process.execPath, args, env: {} }] }
}

export const texts = (messages) => messages.map(({ blocks }) => textOf(blocks))

/** The problem with which a call fails. */
export async function refusal(call: unknown) {
  const outcome = await settle(() => call)
  return 'problem' in outcome ? outcome.problem : undefined
}

/** A row as a line of text. */
export function line(row): string {
  const indent = row.parent ? '  ' : ''
  if (row.type === 'user') return `user: ${textOf(row.blocks)}`
  if (row.type === 'turn_result') return `(${row.stopReason})`
  if (row.type !== 'tool_call') return `${indent}${row.type}: ${row.text ?? row.status}`
  return `${indent}${row.kind} ${row.status}: ${row.command ?? row.title ?? row.paths?.[0].split('/').at(-1) ?? row.name}`
}

export { processesIn }

export async function startLiveSessions({
  scenes = [] as Scene[],
  settings = {},
  asking = true,
  cached = [] as CachedAgent[],
  host: overrides = {},
} = {}) {
  const model = await startModel(scenes)
  const box = createSandbox({ model, asking, cached })
  const library = createLibrary(box.env)
  const options = schema.parse(settings)
  // Agents that keep no answer of their own are trusted in the sandbox's project.
  let trusted = ['dsh', 'wayward', ...cached].map((agent) => ({ agent, folder: box.project }))
  const host = {
    library,
    trusted: { get: () => trusted, set: async (folders) => void (trusted = folders) },
    modes: new Map(),
    models: new Map(),
    settings: () => options,
    environment: async () => box.env,
    installedAdapter: async () => undefined,
    find: (ref) => library.find(ref.sessionId, ref.agent),
    ...overrides,
  }
  const liveSessions = createLiveSessions(host)
  const call = async (name, input?) => liveSessions.handlers[name](windowCalls[name].input.parse(input))
  /** What has come back to the user, who takes it as the window does. */
  const returned = new Map()
  liveSessions.events.on('state', (ref, state) => {
    for (const message of state?.messages.filter(({ status }) => status === 'returned') ?? []) {
      returned.set(message.id, { ...message, key: sessionKey(ref) })
      void call('chat.withdraw', { ...ref, id: message.id })
    }
  })
  onTestFinished(async () => {
    await liveSessions.shutdown()
    await Promise.all([library.close(), model.close()])
    const left = processesIn(box.root)
    box.remove()
    expect(left).toEqual([])
  })

  function session(ref) {
    const self = {
      ref,
      state: () => liveSessions.states().find((state) => sessionKey(state) === sessionKey(ref)),
      rows: () => foldRows(liveSessions.record(ref)?.items ?? []),
      lines: () => self.rows().map(line),
      /** The texts of the messages that have this status. */
      held: (status) => texts(self.state()?.messages.filter((message) => message.status === status) ?? []),
      returned: () => [...returned.values()].filter(({ key }) => key === sessionKey(ref)),
      option: (category) => self.state()?.options.find((option) => option.category === category),
      call: (name, input = {}) => call(name, { ...ref, ...input }),
      send: (text, steer?) => self.call('chat.send', { blocks: [{ type: 'text', text }], steer }),
      reaches: (kind) => soon(() => self.state()?.phase.kind).toBe(kind),
      /** Sends, and gives the lines of the finished turn. */
      async turn(text) {
        await self.send(text)
        return self.finish()
      },
      async finish() {
        await self.reaches('idle')
        const lines = self.lines()
        return lines.slice(lines.findLastIndex((text) => text.startsWith('user: ')) + 1)
      },
      async request() {
        await soon(() => self.state()?.requests.length).toBe(1)
        return self.state()?.requests[0]
      },
      async answer(kind) {
        const request = await self.request()
        const optionId = request.options.find((option) => option.kind === kind).id
        await self.call('chat.answer', { id: request.id, answer: { type: 'option', optionId } })
        return request
      },
    }
    return self
  }

  const prepare = async (agent, cwd = box.project) => session(await call('chat.prepare', { agent, cwd }))
  return { model, box, library, host, liveSessions, settings: options, call, session, prepare }
}
