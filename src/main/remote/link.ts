/** One link to another machine's host, from its first byte to its end. */
import type { CallOutput, HostCallName, HostListener, ParsedInput } from '../../shared/ipc'
import { Failure, type Problem, toProblem } from '../../shared/problem'
import type { Machine } from '../../shared/settings'
import { Client } from '../host/rpc'
import { Border } from './border'
import { type FarHost, type Greeting, reply } from './greeting'
import { parse } from './lines'
import { buildId } from './payload'
import { reach, type Way } from './reach'

export interface Link {
  /** Names the run of the host. */
  instance: string
  home: string
  call<Name extends HostCallName>(name: Name, input: ParsedInput<Name>): Promise<CallOutput<Name>>
  listen(listener: HostListener): void
  cut(problem: Problem): void
  /** Cuts it unless the other end is heard from soon. */
  check(): void
  ended: Promise<Problem>
}

/** It lasts until the way's signal aborts, at most. */
export async function openLink(machine: Machine, { client, wish }: Omit<Greeting, 'build'>, way: Way): Promise<Link> {
  const reached = await reach(machine, 'run', ['link', await buildId(), client, wish], way)
  const values = { machine: machine.name }
  const welcome = reply.safeParse(parse(await reached.hear('machines.hostFailed'))).data
  if (!welcome || 'refusal' in welcome) {
    reached.close()
    if (!welcome) throw new Failure({ key: 'machines.malformed' })
    throw new Failure({ key: welcome.refusal === 'shared' ? 'machines.otherShared' : 'machines.otherBusy', values })
  }
  const border = new Border(machine.name)
  const { port, ended } = reached.lines.messages()
  const rpc = new Client<FarHost>(port)
  const cut = (problem: Problem) => reached.lines.cut(problem)
  return {
    ...welcome,
    cut,
    check: () => reached.lines.expectSoon(),
    async call(name, input) {
      const answer = await rpc.call('call', name, border.outward(input)).catch((error: unknown) => {
        throw border.failure(error)
      })
      return border.answer(name, answer)
    },
    listen(listener) {
      const parsing = (event: unknown) => {
        try {
          listener(border.event(event))
        } catch (error) {
          cut(toProblem(error))
        }
      }
      rpc.subscribe('listen', [parsing], () => cut({ key: 'machines.lost', values }))
    },
    ended: ended.then(async (problem) => {
      rpc.close({ key: 'machines.lost', values })
      const cause = problem
        ? { ...problem, values: { ...values, ...problem.values } }
        : (await reached.failure('machines.lost')).problem
      reached.close()
      return cause
    }),
  }
}

/** Ends the host, unless it is in use, and deletes all that Rejoin has put there. */
export async function removeFrom(machine: Machine, client: string, way: Way): Promise<void> {
  const reached = await reach(machine, 'remove', ['link', await buildId(), client, 'end'], way)
  const said = await reached.hear('machines.notRemoved').finally(reached.close)
  if (said === 'done') return
  const key = said.includes('shared') ? 'machines.removeShared' : 'machines.removeBusy'
  throw new Failure({ key, values: { machine: machine.name } })
}
