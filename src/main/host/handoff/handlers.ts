import { join } from 'node:path'
import { emptyTranscript, fold } from '../../../shared/fold'
import type { Handlers } from '../../../shared/ipc'
import type { handoffCalls } from '../../../shared/ipc/handoff'
import type { HistoryItem } from '../../../shared/items'
import { Failure } from '../../../shared/problem'
import type { SessionRef } from '../../../shared/session'
import { resolveCommand } from '../../commands'
import { listAgents } from '../agents'
import type { Environment } from '../environment'
import { readItems } from '../library/read-all'
import type { HostParts } from '../parts'
import { shellCommand } from '../processes/shell-command'
import { briefOf, neededItems } from './brief'
import { holdMode, type ModeParts } from './mode'

type Parts = ModeParts & Pick<HostParts, 'sessions' | 'closing'>

export function handoffHandlers(host: Parts): Handlers<keyof typeof handoffCalls> {
  const { liveSessions, sessions } = host

  /** All that the transcript would show: the log, and then what has happened since the session was connected. */
  async function itemsOf(ref: SessionRef): Promise<HistoryItem[]> {
    const record = liveSessions.record(ref)
    const { items: live = [], position } = record ?? {}
    if (record && position === undefined) return live
    if (!record && !sessions.isStored(ref)) return liveSessions.read(ref)
    const reading = { keep: neededItems, signal: host.closing }
    return [...(await readItems((before = position) => liveSessions.page(ref, before), reading)), ...live]
  }

  return {
    async 'handoff.brief'(ref) {
      const session = await sessions.find(ref.sessionId, ref.agent)
      if (!session) throw new Failure({ key: 'session.unknown', values: { id: ref.sessionId } })
      const agentName = listAgents(host.settings()).find(({ id }) => id === ref.agent)?.name ?? ref.agent
      const transcript = fold(emptyTranscript, await itemsOf(ref))
      const showCommand = sessions.isStored(ref) ? await commandToShow(ref, await host.environment()) : undefined
      return briefOf({ ...session, agentName, showCommand }, transcript)
    },
    'handoff.holdMode': ({ original, ...ref }) => holdMode(host, ref, original),
  }
}

/** Where `rejoin` is not on PATH, the running app's own command line stands in. */
async function commandToShow({ agent, sessionId }: SessionRef, env: Environment): Promise<string> {
  const args = ['show', '--agent', agent, sessionId]
  if (await resolveCommand('rejoin', env)) return shellCommand(['rejoin', ...args])
  const asNode = process.platform === 'win32' ? '$env:ELECTRON_RUN_AS_NODE=1;' : 'env ELECTRON_RUN_AS_NODE=1'
  return `${asNode} ${shellCommand([process.execPath, join(import.meta.dirname, 'cli.js'), ...args])}`
}
