/** A whole host on a sandbox, with no Electron and its library on the test's own thread. */
import { join } from 'node:path'
import { onTestFinished, vi } from 'vitest'
import { startHost } from '../../src/main/host/index.ts'
import { readSettings } from '../../src/main/storage/settings-file.ts'
import { foldRows } from '../../src/shared/fold.ts'
import { windowCalls } from '../../src/shared/ipc/index.ts'
import { sessionKey } from '../../src/shared/session.ts'
import { line, soon } from './live-sessions.ts'
import type { Sandbox } from './sandbox.ts'

const current = vi.hoisted(() => ({ env: {} }))

vi.mock('../../src/main/host/library/remote.ts', async () => {
  const { createLibrary } = await import('../../src/main/host/library/create.ts')
  return { remoteLibrary: () => createLibrary(current.env) }
})

/** Its files are in the sandbox's `~/rejoin`. Shut it down and call this again for a restart. */
export function startHostIn(box: Sandbox) {
  const folder = join(box.home, 'rejoin')
  current.env = box.env
  const environment = Promise.resolve({ variables: box.env, whole: true })
  const host = startHost({ folder, settings: readSettings(folder).value, environment })
  const call = (name, input?) => host.call(name, windowCalls[name] ? windowCalls[name].input.parse(input) : input)
  const state = async (ref) => (await call('chat.states')).find((other) => sessionKey(other) === sessionKey(ref))
  onTestFinished(() => call('host.shutdown'))

  return {
    call,
    state,
    listed: async (agent) => (await call('sessions.list')).upserts.filter((session) => session.agent === agent),
    async begin(agent, cwd = box.project) {
      await call('trust.grant', { agent, cwd })
      return call('chat.prepare', { agent, cwd })
    },
    send: (ref, text) => call('chat.send', { ...ref, blocks: [{ type: 'text', text }] }),
    rests: (ref) => soon(async () => (await state(ref))?.phase.kind).toBe('idle'),
    /** The rows that the window would show. */
    async lines(ref) {
      const { page, live } = await call('session.open', ref)
      return foldRows([...page.items, ...live]).map(line)
    },
  }
}
