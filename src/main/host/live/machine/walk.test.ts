/** Random walks of a user, and of an agent that answers in any order that its protocol allows. */
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { applyChange, changeOf } from '../../../../shared/state-change'
import { begin, isOver, step, viewOf } from '.'

const problem = { key: 'chat.exited' }

class World {
  machine = begin('Any', false)
  typed = []
  /** Where each text has ended up. */
  log = []
  box = []
  removed = []
  /** Messages that may go: those that the user has sent or run, and that have not been paused since. */
  allowed = new Set()
  unanswered = new Set()
  /** What the agent has yet to do. Each takes a number that chooses how. */
  owed = []
  open = 0
  turn
  checked = false
  mirror
  #shown
  #serial = 0

  input(input) {
    const { machine, effects } = step(this.machine, input)
    this.machine = machine
    for (const { id, status } of machine.messages) if (status === 'paused') this.allowed.delete(id)
    for (const effect of effects) this.#carryOut(effect, machine.connection)
    const state = { ...viewOf(machine), revision: ++this.#serial }
    this.mirror = applyChange(this.mirror, JSON.parse(JSON.stringify(changeOf('any:1', this.#shown, state))))
    this.#shown = state
  }

  get isMirrored() {
    return (
      JSON.stringify(this.mirror?.messages.map(({ id, status, blocks }) => [id, status, blocks]) ?? []) ===
      JSON.stringify(this.machine.messages.map(({ id, status, blocks }) => [id, status, blocks]))
    )
  }

  ask(id, input) {
    this.allowed.add(id)
    this.unanswered.add(id)
    this.input(input)
  }

  send(steer) {
    const id = `m${this.typed.length}`
    this.typed.push(id)
    this.ask(id, { type: 'send', message: { id, at: 0, blocks: [{ type: 'text', text: id }] }, steer })
  }

  withdraw({ id }, to) {
    this.input({ type: 'withdraw', id })
    if (!this.machine.messages.some((message) => message.id === id)) to.push(id)
  }

  #carryOut(effect, connection) {
    const tell = (type, fields = {}) => this.input({ type, connection, ...fields })
    const owe = (action) => this.owed.push(Object.assign(action, { connection }))
    const decide = (id, how, mayDecline) => {
      if (how % 3 > 0) this.log.push(id)
      if (how % 3 > 0) tell('taken', { id })
      else tell(mayDecline && how % 2 ? 'declined' : 'dropped', { id, ids: [id] })
    }
    if (effect.type === 'settle') this.unanswered.delete(effect.id)
    if (effect.type === 'reply' && effect.answer) throw new Error('Answered for the user')
    if (effect.type === 'connect') {
      if (++this.open > 1) throw new Error('A second connection')
      owe((how) => {
        const abilities = { ...this.machine.facts.abilities, steer: true, optionsAtOnce: how % 2 === 0 }
        tell('facts', { facts: { abilities, options: [{ id: 'mode', value: 'one' }] } })
        tell(how % 5 ? 'connected' : 'lost', { problem })
      })
    } else if (effect.type === 'check') {
      owe((how) => {
        this.checked = how % 7 > 0
        tell('checked', this.checked ? {} : { problem })
        this.checked = false
      })
    } else if (effect.type === 'setOption') owe((how) => tell('optionSet', how % 4 ? {} : { problem }))
    else if (effect.type === 'prompt' || effect.type === 'steer') {
      const { id } = effect.message
      if (!this.allowed.has(id)) throw new Error(`${id} went unasked`)
      if (this.log.includes(id)) throw new Error(`${id} went twice`)
      if ((effect.type === 'prompt') === (this.turn === connection)) throw new Error(`${id} went at the wrong time`)
      if (effect.type === 'prompt' && !this.checked) throw new Error(`${id} went unchecked`)
      owe(Object.assign((how) => decide(id, how, effect.type === 'steer'), { writes: true }))
      if (effect.type === 'steer') return
      this.turn = connection
      owe((how) => {
        if (this.turn === connection) this.turn = undefined
        tell('ended', { reason: ['completed', 'completed', 'cancelled', 'failed'][how % 4] })
      })
    } else if (effect.type === 'close') {
      owe(() => {
        // An agent that has ended writes no more. All else that it owed can still come, late.
        this.owed = this.owed.filter((action) => !action.writes)
        this.open--
        tell('released')
      })
    }
  }
}

const pick = (list, how) => list[how % list.length]
const held = (action) => (world, how) =>
  world.machine.messages.length && action(world, pick(world.machine.messages, how), how)
const happens = (type, fields) => (world, how) =>
  world.input({ type, connection: world.machine.connection - Number(how % 9 === 0), ...fields })
const agentActs = (world, how) => world.owed.splice(how % world.owed.length, 1)[0]?.(how >> 3)

const moves = {
  send: (world) => world.send(false),
  steer: (world) => world.send(true),
  sendAgain: held((world, { id, blocks }) => world.input({ type: 'send', message: { id, blocks, at: 0 } })),
  run: held((world, { id }, how) => world.ask(id, { type: 'run', id, steer: how % 2 === 0 })),
  edit: held((world, { id }, how) =>
    world.input({ type: 'edit', id, editing: how % 2 === 0, blocks: [{ type: 'text', text: `${how}` }] }),
  ),
  remove: held((world, message) => world.withdraw(message, world.removed)),
  option: (world, how) =>
    world.ask(`w${how}`, { type: 'wish', wish: { id: `w${how}`, option: { id: 'mode', value: 'two' } } }),
  connect: (world, how) => world.ask(`c${how}`, { type: 'wish', wish: { id: `c${how}` } }),
  stop: (world) => world.input({ type: 'stop' }),
  disconnect: (world) => world.input({ type: 'release' }),
  crash: happens('lost', { problem }),
  terminalTurn: happens('outdated', { cause: 'overtaken' }),
  expire: happens('outdated', { cause: 'spent' }),
  wake: happens('woke'),
  rest: happens('rested'),
  ask: happens('asked', { request: { id: 'r', type: 'form' } }),
  agentActs,
}

test('whatever happens, each text is once in the log or back with the user, and none goes unasked', async () => {
  const names = fc.oneof(fc.constant('agentActs'), fc.constantFrom('send', 'agentActs', ...Object.keys(moves)))
  const walks = fc.array(fc.tuple(names, fc.noBias(fc.nat(100_000))), { maxLength: 120, size: 'max' })
  let logged = 0
  const property = fc.property(walks, (walk) => {
    const world = new World()
    for (const [name, how] of walk) {
      moves[name](world, how)
      if (!world.isMirrored) throw new Error('The changes do not add up to the state')
    }
    world.input({ type: 'release' })
    for (let how = 1; world.owed.length > 0; how += 9) agentActs(world, how)
    for (const message of world.machine.messages) world.withdraw(message, world.box)
    logged += world.log.length
    expect([...world.log, ...world.box, ...world.removed].sort((a, b) => a.slice(1) - b.slice(1))).toEqual(world.typed)
    expect([isOver(world.machine), world.open, [...world.unanswered]]).toEqual([true, 0, []])
  })
  const numRuns = Number(process.env.FUZZ_RUNS ?? 5000)
  await fc.assert(property, { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns })
  expect(logged).toBeGreaterThan(numRuns / 4)
})
