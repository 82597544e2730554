/** The events that take a listener from what it knew of a machine when the link was lost to what is so now. */
import type { HostEvent } from '../../shared/ipc'
import type { LiveState } from '../../shared/live'
import type { Problem } from '../../shared/problem'
import { refOf, type SessionKey, sessionKey } from '../../shared/session'
import { changeOf } from '../../shared/state-change'
import type { Mirror } from '../mirror'
import type { Link } from './link'

/** `lost` says why messages come back, if the host is no longer the one that held them. */
export async function catchUp(link: Link, known: Mirror, lost?: Problem): Promise<HostEvent[]> {
  const [list, presences, states, orphans] = await Promise.all([
    link.call('sessions.list', undefined),
    link.call('presence.list', undefined),
    link.call('chat.states', undefined),
    Promise.all(Array.from(lost ? known.states.values() : [], (state) => withOrphans(link, state, lost))),
  ])
  const before = new Map<SessionKey, LiveState>(known.states)
  const returned = orphans.filter(({ messages }) => messages.length > 0)
  for (const state of returned) before.set(sessionKey(state), state)
  for (const state of states) before.delete(sessionKey(state))
  const changes = [
    ...[...returned, ...states].map((state) => changeOf(sessionKey(state), undefined, state)),
    ...Array.from(before, ([key, { revision }]) => ({ type: 'removed' as const, key, revision: revision + 1 })),
  ]
  return [
    { name: 'sessions.patch', payload: list },
    { name: 'presence.changed', payload: presences.map((presence) => ({ key: sessionKey(presence), presence })) },
    ...changes.map((payload) => ({ name: 'chat.changed' as const, payload })),
  ]
}

/** The state as its host would have left it: closed, and giving back each message that the log does not have. */
async function withOrphans(link: Link, state: LiveState, problem?: Problem): Promise<LiveState> {
  const held = state.messages.filter(({ status }) => status !== 'returned')
  const ids = held.length > 0 ? await link.call('chat.recover', { ...refOf(state), messages: held }) : []
  const messages = held
    .filter(({ id }) => ids.includes(id))
    .map((one) => ({ ...one, status: 'returned' as const, problem }))
  return { ...state, revision: state.revision + 1, phase: { kind: 'closed' }, requests: [], messages }
}
