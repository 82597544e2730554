/** What a live session does next. It follows from the state alone, whatever input led there. */
import { commandOf } from '../../../../shared/live'
import { textOf } from '../../../../shared/items'
import type { Problem } from '../../../../shared/problem'
import type { Change } from './change'
import type { Connected, Machine, Message, Turn } from './types'

export function proceed(change: Change): void {
  const { machine } = change
  const { phase } = machine
  if (phase.kind === 'closed' && (machine.wishes.length > 0 || nextMessage(machine))) {
    machine.connection++
    machine.phase = { kind: 'connecting', problem: phase.problem }
    change.effects.push({ type: 'connect' })
  } else if (phase.kind === 'connected' && !phase.task) {
    if (mustLetGo(machine, phase)) return letGo(change, phase)
    if (grantWishes(change, phase)) return
    if (phase.turn?.prompt) return joinTurn(change, phase.turn)
    if (!nextMessage(machine)) return
    change.updateConnected({ task: 'check' })
    change.effects.push({ type: 'check' })
  }
}

/** The check has passed. Anything may have happened meanwhile. */
export function promptNext(change: Change): void {
  const { machine, connected } = change
  const message = nextMessage(machine)
  if (!connected || !message || machine.wishes.length > 0 || mustLetGo(machine, connected)) return
  const { id, blocks, at } = message
  const problem = connected.caveat ?? unfit(message, machine)
  change.updateConnected({ caveat: undefined })
  if (problem) {
    change.updateMessage(id, { status: 'returned', problem })
    return change.holdBack(problem)
  }
  machine.fresh = false
  change.updateConnected({ turn: { prompt: { id, blocks, at }, inForce: {} } })
  change.effects.push({ type: 'prompt', message })
  change.updateMessage(id, { status: 'sent', steer: false })
}

/** What the user has just asked for goes before the queue. */
function nextMessage({ messages }: Machine): Message | undefined {
  const next = messages.find(({ status }) => status === 'due') ?? messages.find(({ status }) => status === 'queued')
  return next?.editing ? undefined : next
}

function mustLetGo(machine: Machine, { turn, outdated }: Connected): boolean {
  if (turn?.prompt) return false
  // Work that runs on would make the agent write again by itself.
  const wouldWrite = turn !== undefined || machine.facts.background.length > 0
  if (outdated === 'overtaken' || (machine.facts.shared && wouldWrite)) return true
  return outdated === 'spent' && nextMessage(machine) !== undefined
}

function letGo(change: Change, { turn, outdated }: Connected): void {
  const { facts, agentName: agent } = change.machine
  if (outdated !== 'overtaken' && !facts.shared) return change.release()
  change.updateConnected({ outdated: 'overtaken' })
  change.release(turn || facts.background.length > 0 ? { key: 'chat.gaveWay', values: { agent } } : undefined)
}

/** Whether an option is now being set. */
function grantWishes(change: Change, { turn }: Connected): boolean {
  const { machine } = change
  while (machine.wishes[0] && !machine.wishes[0].option) {
    change.settle(machine.wishes[0].id)
    machine.wishes = machine.wishes.slice(1)
  }
  const option = machine.wishes[0]?.option
  if (!option) return false
  const before = machine.facts.options.find(({ id }) => id === option.id)?.value
  if (turn && before !== undefined && !machine.facts.abilities.optionsAtOnce) {
    const { [option.id]: kept = before, ...others } = turn.inForce
    const inForce = kept === option.value ? others : { ...others, [option.id]: kept }
    change.updateConnected({ turn: { ...turn, inForce } })
  }
  change.updateConnected({ task: 'option' })
  change.effects.push({ type: 'setOption', option })
  return true
}

/** During a turn, a message steers it or is queued. After Stop, it waits for the turn to end. */
function joinTurn(change: Change, turn: Turn): void {
  const { machine } = change
  if (turn.stop) return
  // A steer would run with options that the user has just left.
  const steers = machine.facts.abilities.steer && Object.keys(turn.inForce).length === 0 && !machine.facts.shared
  for (const message of machine.messages.filter(({ status }) => status === 'due')) {
    const problem = unfit(message, machine)
    const steer = !problem && steers && message.steer && !commandOf(textOf(message.blocks))
    if (steer) change.effects.push({ type: 'steer', message })
    change.updateMessage(message.id, { status: problem ? 'returned' : steer ? 'sent' : 'queued', problem, steer })
  }
}

/** Why the agent would not get all of the message. */
function unfit({ blocks }: Message, { facts: { abilities }, agentName: agent }: Machine): Problem | undefined {
  if (!abilities.images && blocks.some(({ type }) => type === 'image'))
    return { key: 'chat.noImages', values: { agent } }
  const command = commandOf(textOf(blocks))
  const losesSome = command && !abilities.commandAttachments && blocks.some(({ type }) => type !== 'text')
  return losesSome ? { key: 'chat.commandAttachments', values: { agent, command: `/${command}` } } : undefined
}
