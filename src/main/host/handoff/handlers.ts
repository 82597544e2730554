import { emptyTranscript, fold } from '../../../shared/fold'
import type { Handlers } from '../../../shared/ipc'
import type { handoffCalls } from '../../../shared/ipc/handoff'
import type { HistoryItem } from '../../../shared/items'
import { Failure } from '../../../shared/problem'
import type { SessionRef } from '../../../shared/session'
import { listAgents } from '../agents'
import { readItems } from '../library/read-all'
import type { HostParts } from '../parts'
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
      return briefOf({ ...session, agentName, isStored: sessions.isStored(ref) }, transcript)
    },
    'handoff.holdMode': ({ original, ...ref }) => holdMode(host, ref, original),
  }
}
