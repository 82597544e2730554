/** What the user asks of a live session. */
import type { OpenRequest } from '../../../../shared/live'
import type { Answer } from '../../../../shared/ipc/chat'
import type { Problem } from '../../../../shared/problem'
import type { Change } from './change'
import type { Command, Message } from './types'

const stopped: Problem = { key: 'chat.stopped' }

export function obey(change: Change, command: Command): void {
  const { machine } = change
  switch (command.type) {
    case 'send': {
      const { message, steer } = command
      const held = change.message(message.id)
      if (!held && !machine.taken.includes(message.id)) {
        machine.messages = [...machine.messages, { ...message, status: 'due', steer }]
      } else if (held?.status !== 'due') change.settle(message.id, held?.problem)
      return
    }
    case 'run': {
      const message = change.message(command.id)
      if (isWaiting(message) && !message?.editing)
        change.updateMessage(command.id, { status: 'due', steer: command.steer })
      else if (message?.status !== 'due') change.settle(command.id)
      return
    }
    case 'withdraw': {
      const message = change.message(command.id)
      if (isWaiting(message) || message?.status === 'returned') change.removeMessage(command.id)
      return
    }
    case 'edit': {
      const { id, editing, blocks } = command
      if (isWaiting(change.message(id))) change.updateMessage(id, blocks ? { editing, blocks } : { editing })
      return
    }
    case 'wish':
      machine.wishes = [...machine.wishes, command.wish]
      return
    case 'answer': {
      const { id, answer } = command
      const { requests = [] } = change.connected ?? {}
      if (!requests.some((request) => request.id === id && fits(answer, request))) return
      change.updateConnected({ requests: requests.filter((request) => request.id !== id) })
      change.effects.push({ type: 'reply', id, answer })
      return
    }
    case 'stop':
      return stop(change)
    case 'release':
      change.refuseAll(stopped)
      change.updateMessages(isWaiting, { status: 'returned' })
      change.release()
      if (machine.phase.kind !== 'connected') machine.phase = { ...machine.phase, problem: undefined }
  }
}

function stop(change: Change): void {
  const { phase } = change.machine
  if (phase.kind !== 'connected') {
    change.refuseAll(stopped)
    return change.release(phase.problem)
  }
  change.holdBack(stopped)
  if (phase.turn?.stop) return
  change.effects.push({ type: 'cancel' })
  change.cancelRequests()
  // Nothing tells when a turn of the agent's own has stopped.
  change.updateConnected({ turn: phase.turn?.prompt && { ...phase.turn, stop: 'asked' } })
}

function isWaiting(message: Message | undefined): boolean {
  return message?.status === 'queued' || message?.status === 'paused'
}

function fits(answer: Answer, request: OpenRequest): boolean {
  if (answer.type === 'decline') return true
  if (request.type !== 'permission') return answer.type === 'accept'
  return answer.type === 'option' && request.options.some(({ id }) => id === answer.optionId)
}
