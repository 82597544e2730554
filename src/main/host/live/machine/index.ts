/**
 * The whole life of a live session, as a pure function from a state and an input to the next state and its effects.
 *
 * - A message is held from Send until the log has it or the user takes it back, and goes to the agent at most once.
 * - The agent has one prompt at a time. The queue moves on only after a completed turn, and a paused message never does.
 * - Every prompt follows a check that the session may be written.
 * - A request is answered by the user or cancelled, and never allowed on the user's behalf.
 * - Each event names its connection, and one from an earlier connection is ignored.
 */
import type { Abilities, LivePhase, LiveState } from '../../../../shared/live'
import type { SessionRef } from '../../../../shared/session'
import { Change } from './change'
import { obey } from './commands'
import { learn } from './events'
import { proceed } from './next'
import type { Effect, Input, Machine, Phase } from './types'

const abilities: Abilities = {
  images: false,
  steer: false,
  rename: false,
  fork: false,
  forkAtPrompt: false,
  reopen: false,
  commandAttachments: true,
  optionsAtOnce: true,
}

export function begin(agentName: string, fresh: boolean): Machine {
  const facts = { cwd: '', abilities, options: [], commands: [], background: [], quota: [], shared: false }
  return { agentName, phase: { kind: 'closed' }, connection: 0, fresh, facts, messages: [], wishes: [], taken: [] }
}

export function step(machine: Machine, input: Input): { machine: Machine; effects: Effect[] } {
  const change = new Change(machine)
  if (!('connection' in input)) obey(change, input)
  else if (input.connection === machine.connection && machine.phase.kind !== 'closed') learn(change, input)
  proceed(change)
  return change
}

/** Releasing the session would cut nothing short, and it could be connected again. */
export function isSpare({ phase, fresh, facts, messages, wishes }: Machine): boolean {
  if (phase.kind !== 'connected' || phase.turn || phase.task) return false
  const pending = phase.requests.length + facts.background.length + messages.length + wishes.length
  return pending === 0 && (fresh || facts.abilities.reopen)
}

/** There is nothing left to show or to keep. */
export function isOver({ phase, messages }: Machine): boolean {
  return phase.kind === 'closed' && !phase.problem && messages.length === 0
}

export type View = Omit<LiveState, keyof SessionRef | 'revision'>

const noRequests: View['requests'] = []
const noValues: View['inForce'] = {}

/** As the window sees it. A part that has not changed keeps its identity, apart from `phase`. */
export function viewOf({ phase, fresh, facts, messages }: Machine): View {
  const { requests = noRequests, turn } = phase.kind === 'connected' ? phase : {}
  const inForce = turn && Object.keys(turn.inForce).length > 0 ? turn.inForce : noValues
  return { ...facts, fresh, messages, requests, inForce, phase: shownPhase(phase, messages) }
}

function shownPhase(phase: Phase, messages: Machine['messages']): LivePhase {
  if (phase.kind === 'closed') return phase.problem ? { kind: 'failed', problem: phase.problem } : { kind: 'closed' }
  if (phase.kind !== 'connected') return { kind: phase.kind }
  if (phase.turn?.stop) return { kind: 'stopping', overdue: phase.turn.stop === 'overdue' }
  const isAboutToPrompt = phase.task === 'check' && messages.some(({ status }) => ['due', 'queued'].includes(status))
  return { kind: phase.turn || isAboutToPrompt ? 'working' : 'idle' }
}
