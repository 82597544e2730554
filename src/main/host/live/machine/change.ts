/** One step of the machine while it is being worked out, with the moves that commands and events share. */
import type { Problem } from '../../../../shared/problem'
import type { Connected, Effect, Machine, Message } from './types'

export class Change {
  readonly machine: Machine
  readonly effects: Effect[] = []

  constructor(machine: Machine) {
    this.machine = { ...machine }
  }

  get connected(): Connected | undefined {
    const { phase } = this.machine
    return phase.kind === 'connected' ? phase : undefined
  }

  updateConnected(fields: Partial<Connected>): void {
    if (this.connected) this.machine.phase = { ...this.connected, ...fields }
  }

  message(id: string): Message | undefined {
    return this.machine.messages.find((message) => message.id === id)
  }

  /** A message that stops being due is answered. */
  updateMessages(which: (message: Message) => boolean, fields: Partial<Message>): void {
    if (!this.machine.messages.some(which)) return
    this.machine.messages = this.machine.messages.map((message) => {
      if (!which(message)) return message
      const next = { ...message, ...fields }
      if (message.status === 'due' && next.status !== 'due') this.settle(message.id, next.problem)
      return next
    })
  }

  updateMessage(id: string, fields: Partial<Message>): void {
    this.updateMessages((message) => message.id === id, fields)
  }

  removeMessage(id: string): void {
    this.machine.messages = this.machine.messages.filter((message) => message.id !== id)
  }

  settle(id: string, problem?: Problem): void {
    this.effects.push({ type: 'settle', id, problem })
  }

  /** Nothing that was waiting to go does. Later messages may build on an earlier one, so none overtakes it. */
  holdBack(problem: Problem): void {
    this.updateMessages(({ status }) => status === 'due', { status: 'returned', problem })
    this.pauseQueue()
  }

  pauseQueue(): void {
    this.updateMessages(({ status }) => status === 'queued', { status: 'paused' })
  }

  /** The same, for wishes too. */
  refuseAll(problem: Problem): void {
    for (const { id } of this.machine.wishes) this.settle(id, problem)
    this.machine.wishes = []
    this.holdBack(problem)
  }

  cancelRequests(): void {
    for (const { id } of this.connected?.requests ?? []) this.effects.push({ type: 'reply', id })
    this.updateConnected({ requests: [] })
  }

  /** `problem` stays on screen afterwards. */
  release(problem?: Problem): void {
    const { phase } = this.machine
    if (phase.kind === 'closed' || phase.kind === 'releasing') return
    const { turn, outdated, task } = this.connected ?? {}
    // What becomes of the option is no longer heard.
    if (task === 'option') this.refuseAll(problem ?? { key: 'chat.released' })
    this.cancelRequests()
    this.machine.phase = { kind: 'releasing', problem, turn }
    this.effects.push({ type: 'close', overtaken: outdated === 'overtaken' })
  }
}
