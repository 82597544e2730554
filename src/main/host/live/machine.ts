/**
 * The life of one attached session, as a pure function from a state and an input to the next state and its effects.
 *
 * - The agent has one prompt at a time. Later ones wait in the queue, which moves on only after a completed turn.
 * - A request is answered by the user or cancelled, and never allowed on the user's behalf.
 * - A message is always in one place: with the agent, in the queue, or `unsent`.
 */
import type { ChannelPhase, ChannelState, OpenRequest, QueuedMessage } from '../../../shared/channel'
import type { Answer } from '../../../shared/ipc/chat'
import type { StopReason } from '../../../shared/items'
import type { Problem } from '../../../shared/problem'
import { refOf, type SessionRef } from '../../../shared/session'

export interface Machine {
  state: ChannelState
  /** The prompt of the running turn. Absent in a turn that the agent began by itself. */
  turn?: QueuedMessage
}

export type Facts = Partial<
  Pick<ChannelState, 'cwd' | 'title' | 'abilities' | 'options' | 'commands' | 'background' | 'quota'>
>

export type Input =
  | { type: 'connecting'; cwd: string }
  | { type: 'attached' | 'dequeue' | 'stop' | 'overdue' }
  /** The agent began, or ended, a turn of its own. */
  | { type: 'woke' | 'rested' }
  | { type: 'facts'; facts: Facts }
  | { type: 'send'; message: QueuedMessage; steer?: boolean }
  /** Steering did not reach the turn, and the message has to wait for the next. */
  | { type: 'missed'; message: QueuedMessage }
  | { type: 'withdraw'; id: string }
  /** `taken` is false when the agent refused the prompt before it began on it. */
  | { type: 'ended'; reason: StopReason; taken: boolean }
  | { type: 'asked'; request: OpenRequest }
  /** Without an answer, the agent has withdrawn the request. */
  | { type: 'answered'; id: string; answer?: Answer }
  | { type: 'lost'; problem: Problem }

export type Effect =
  | { type: 'prompt' | 'steer'; message: QueuedMessage }
  /** Without an answer, the request is cancelled. */
  | { type: 'reply'; id: string; answer?: Answer }
  | { type: 'cancel' }
  /** Make sure that the session may still be written, and then `dequeue`. */
  | { type: 'advance' }
  | { type: 'announce'; reason: StopReason }

export type Step = [Machine, ...Effect[]]

export function begin(ref: SessionRef, fresh: boolean): Machine {
  const abilities = { images: false, steer: false, rename: false, fork: false, forkAtPrompt: false }
  const lists = { options: [], commands: [], requests: [], queue: [], background: [], quota: [] }
  return { state: { ...refOf(ref), cwd: '', fresh, phase: { kind: 'connecting' }, abilities, ...lists } }
}

export function holdsMessages({ queue, unsent }: ChannelState): boolean {
  return queue.length > 0 || unsent !== undefined
}

/** Whether releasing the session would cut nothing short. */
export function isAtRest(state: ChannelState): boolean {
  return state.phase.kind === 'idle' && state.requests.length + state.background.length === 0 && !holdsMessages(state)
}

export function step(machine: Machine, input: Input): Step {
  const { state, turn } = machine
  const { kind } = state.phase
  const change = (fields: Partial<ChannelState>): Machine => ({ turn, state: { ...state, ...fields } })
  const enter = (phase: ChannelPhase) => change({ phase })
  const cancelRequests = state.requests.map(({ id }): Effect => ({ type: 'reply', id }))
  const canPrompt = !turn && (kind === 'idle' || kind === 'working')

  switch (input.type) {
    case 'connecting':
      return [
        change({ phase: { kind: 'connecting' }, cwd: input.cwd, requests: [], background: [] }),
        ...cancelRequests,
      ]
    case 'attached':
      return [enter({ kind: 'idle' })]
    case 'facts':
      return [change(input.facts)]
    case 'send': {
      const { message } = input
      if (canPrompt) return prompt(state, message)
      if (input.steer && kind === 'working' && state.abilities.steer) return [machine, { type: 'steer', message }]
      return [change({ queue: [...state.queue, message] })]
    }
    case 'missed': {
      const queued = change({ queue: [input.message, ...state.queue] })
      return canPrompt ? [queued, { type: 'advance' }] : [queued]
    }
    case 'dequeue': {
      const [next, ...queue] = state.queue
      return next && canPrompt ? prompt({ ...state, queue }, next) : [machine]
    }
    case 'withdraw': {
      const unsent = state.unsent?.id === input.id ? undefined : state.unsent
      return [change({ unsent, queue: state.queue.filter(({ id }) => id !== input.id) })]
    }
    case 'ended': {
      if (!turn) return [machine]
      const phase: ChannelPhase = kind === 'failed' ? state.phase : { kind: 'idle' }
      const returned = input.taken ? {} : { unsent: turn, queue: [state.unsent ?? [], state.queue].flat() }
      const next: Step = [{ state: { ...state, phase, ...returned } }, { type: 'announce', reason: input.reason }]
      const carriesOn = input.reason === 'completed' && kind === 'working' && state.queue.length > 0
      return carriesOn ? [...next, { type: 'advance' }] : next
    }
    case 'woke':
      return [kind === 'idle' ? enter({ kind: 'working' }) : machine]
    case 'rested':
      return kind === 'working' && !turn
        ? [enter({ kind: 'idle' }), { type: 'announce', reason: 'completed' }]
        : [machine]
    case 'stop': {
      if (kind === 'connecting' || kind === 'failed' || kind === 'stopping') return [machine]
      const phase: ChannelPhase = turn ? { kind: 'stopping', overdue: false } : { kind: 'idle' }
      return [change({ phase, requests: [] }), { type: 'cancel' }, ...cancelRequests]
    }
    case 'overdue':
      return [kind === 'stopping' ? enter({ kind, overdue: true }) : machine]
    case 'asked':
      if (kind === 'stopping' || kind === 'failed') return [machine, { type: 'reply', id: input.request.id }]
      return [change({ requests: [...state.requests, input.request] })]
    case 'answered': {
      const { id, answer } = input
      const request = state.requests.find((candidate) => candidate.id === id)
      if (!request || (answer && !fits(answer, request))) return [machine]
      return [change({ requests: state.requests.filter((other) => other !== request) }), { type: 'reply', id, answer }]
    }
    case 'lost':
      return [
        change({ phase: { kind: 'failed', problem: input.problem }, requests: [], background: [] }),
        ...cancelRequests,
      ]
  }
}

function prompt(state: ChannelState, message: QueuedMessage): Step {
  return [
    { turn: message, state: { ...state, fresh: false, phase: { kind: 'working' } } },
    { type: 'prompt', message },
  ]
}

function fits(answer: Answer, request: OpenRequest): boolean {
  if (answer.type === 'decline') return true
  if (request.type !== 'permission') return answer.type === 'accept'
  return answer.type === 'option' && request.options.some(({ id }) => id === answer.optionId)
}
