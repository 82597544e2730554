/** A live session's state crosses as what has changed in it. A message's content crosses once. */
import type { LiveState, HeldMessage } from './live'
import type { SessionKey } from './session'

type Fields = Omit<LiveState, 'messages' | 'revision'>
type MessageChange = Omit<HeldMessage, 'blocks'> & Partial<Pick<HeldMessage, 'blocks'>>

export type StateChange = { key: SessionKey; revision: number } & (
  | { type: 'added'; state: LiveState }
  /** `cleared` names the fields that became undefined, which JSON would leave out. */
  | { type: 'changed'; fields: Partial<Fields>; cleared: string[]; messages?: MessageChange[] }
  | { type: 'removed' }
)

/** Fields are compared by identity. */
export function changeOf(key: SessionKey, before: LiveState | undefined, after: LiveState): StateChange {
  const { revision, messages, ...fields } = after
  if (!before) return { type: 'added', key, revision, state: after }
  const changed = Object.entries(fields).filter(([name, value]) => value !== Reflect.get(before, name))
  const withoutKnownContent = ({ blocks, ...message }: HeldMessage): MessageChange =>
    before.messages.some((old) => old.id === message.id && old.blocks === blocks) ? message : { ...message, blocks }
  return {
    type: 'changed',
    key,
    revision,
    fields: Object.fromEntries(changed),
    cleared: Object.keys(before).filter((name) => Reflect.get(after, name) === undefined && Reflect.get(before, name)),
    messages: messages === before.messages ? undefined : messages.map(withoutKnownContent),
  }
}

/** A change that the state has already seen leaves it as it is, so a snapshot may overtake the events. */
export function applyChange(state: LiveState | undefined, change: StateChange): LiveState | undefined {
  if (state && change.revision <= state.revision) return state
  if (change.type === 'added') return change.state
  if (change.type === 'removed' || !state) return undefined
  const messages = change.messages?.map((message) => ({
    ...message,
    blocks: message.blocks ?? state.messages.find(({ id }) => id === message.id)?.blocks ?? [],
  }))
  const next = { ...state, ...change.fields, messages: messages ?? state.messages, revision: change.revision }
  for (const name of change.cleared) Reflect.deleteProperty(next, name)
  return next
}
