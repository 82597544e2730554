/** What a live session learns from its connection. */
import type { Problem } from '../../../../shared/problem'
import type { Change } from './change'
import { promptNext } from './next'
import type { Event } from './types'

/** Enough for a repeated click or call. */
const rememberedIds = 50

export function learn(change: Change, event: Event): void {
  const { machine, connected } = change
  switch (event.type) {
    case 'connected':
      if (machine.phase.kind === 'connecting') machine.phase = { kind: 'connected', requests: [], caveat: event.caveat }
      return
    case 'facts':
      machine.facts = { ...machine.facts, ...event.facts }
      return
    case 'checked':
      if (connected?.task !== 'check') return
      change.updateConnected({ task: undefined })
      return event.problem ? refuse(change, event.problem) : promptNext(change)
    case 'optionSet': {
      const [wish, ...others] = machine.wishes
      if (connected?.task !== 'option' || !wish) return
      machine.wishes = others
      change.updateConnected({ task: undefined })
      change.settle(wish.id, event.problem)
      // What was sent after it was meant to run with that option.
      if (event.problem) change.holdBack(event.problem)
      return
    }
    case 'outdated':
      if (connected?.outdated !== 'overtaken') change.updateConnected({ outdated: event.cause })
      return
    case 'woke':
      if (!connected?.turn) change.updateConnected({ turn: { inForce: {} } })
      return
    case 'rested':
      if (!connected?.turn || connected.turn.prompt) return
      change.updateConnected({ turn: undefined })
      change.effects.push({ type: 'announce', reason: 'completed' })
      return
    case 'overdue':
      if (connected?.turn?.stop) change.updateConnected({ turn: { ...connected.turn, stop: 'overdue' } })
      return
    case 'ended':
      return endTurn(change, event)
    case 'declined':
      return requeue(change, event.id)
    case 'taken': {
      if (change.message(event.id)?.status !== 'sent') return
      change.removeMessage(event.id)
      machine.taken = [...machine.taken, event.id].slice(-rememberedIds)
      // So that a message with the same words is not taken for that prompt after a crash.
      const { loggedAt = -1 } = event
      return change.updateMessages(({ at, status }) => at <= loggedAt && status !== 'sent', { at: loggedAt + 1 })
    }
    case 'dropped':
      change.updateMessages(({ id, status }) => status === 'sent' && event.ids.includes(id), {
        status: 'returned',
        problem: event.problem ?? notTaken(change),
      })
      return change.pauseQueue()
    case 'asked':
      if (!connected || connected.turn?.stop) change.effects.push({ type: 'reply', id: event.request.id })
      else change.updateConnected({ requests: [...connected.requests, event.request] })
      return
    case 'unasked':
      change.updateConnected({ requests: connected?.requests.filter(({ id }) => id !== event.id) })
      change.effects.push({ type: 'reply', id: event.id })
      return
    case 'lost':
      if (machine.phase.kind === 'connecting') return refuse(change, event.problem)
      if (!connected) return
      change.refuseAll(event.problem)
      return change.release(event.problem)
    case 'released': {
      if (machine.phase.kind !== 'releasing') return
      const { problem: cause } = machine.phase
      const problem = cause?.key === event.problem?.key ? event.problem : cause
      machine.phase = { kind: 'closed', problem }
      machine.facts = { ...machine.facts, background: [], shared: false }
      change.updateMessages(({ status }) => status === 'sent', {
        status: 'returned',
        problem: problem ?? notTaken(change),
      })
    }
  }
}

function notTaken({ machine }: Change): Problem {
  return { key: 'chat.notTaken', values: { agent: machine.agentName } }
}

/** Whoever waits for an answer gets the problem. It stays on screen where nobody does, or where one already was. */
function refuse(change: Change, problem: Problem): void {
  const { phase, messages } = change.machine
  const stays = messages.some(({ status }) => status === 'queued') || (phase.kind === 'connecting' && phase.problem)
  change.refuseAll(problem)
  change.release(stays ? problem : undefined)
}

function endTurn(change: Change, { reason, refusal }: Extract<Event, { type: 'ended' }>): void {
  const { machine } = change
  const { phase } = machine
  if ((phase.kind !== 'connected' && phase.kind !== 'releasing') || !phase.turn?.prompt) return
  const { prompt, stop } = phase.turn
  machine.phase = { ...phase, turn: undefined }
  change.effects.push({ type: 'announce', reason })
  if (refusal) {
    change.removeMessage(prompt.id)
    machine.taken = machine.taken.filter((id) => id !== prompt.id)
    machine.messages = [{ ...prompt, status: 'returned', problem: refusal }, ...machine.messages]
  }
  if (reason === 'completed' && !stop) return
  change.updateMessages(({ status }) => status === 'sent', { cutShort: true })
  change.pauseQueue()
}

/** A steer that missed its turn is the first of the queue, and fares as the queue has. */
function requeue(change: Change, id: string): void {
  const { machine, connected } = change
  const message = change.message(id)
  if (message?.status !== 'sent') return
  const status = !connected ? 'returned' : message.cutShort || connected.turn?.stop ? 'paused' : 'queued'
  change.removeMessage(id)
  machine.messages = [{ ...message, status, steer: false, cutShort: false }, ...machine.messages]
}
