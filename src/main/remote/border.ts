/**
 * All that crosses to and from another machine passes here. What it sends is parsed against the contract, and whatever
 * it names becomes its own, so it can never speak for a session of this machine or of a third.
 */
import parsersWith from 'virtual:contract-parsers'
import { z } from 'zod'
import type { CallOutput, HostCallName, HostEvent } from '../../shared/ipc'
import { Failure, type Problem, toProblem } from '../../shared/problem'
import { sessionKey, thisMachine } from '../../shared/session'

/** Far below where `JSON.stringify` runs out of stack. */
const deepest = 500
/** What the other machine calls the one that it is reached from. */
const nearMachine = '..'

/** Whose message is being parsed, which happens in one go. */
let sender = ''

const parsers = parsersWith({
  unknown: z.unknown().refine((value) => isShallow(value, deepest)),
  // JSON writes null for a number that is not finite.
  number: z.preprocess((value) => (value === null ? 0 : value), z.number()),
  machine: z
    .unknown()
    .optional()
    .transform(() => sender),
  sessionKey: z
    .templateLiteral([z.string().regex(/^[^:@]+$/), ':', z.string()])
    .transform((key) =>
      sessionKey({ machine: sender, agent: key.split(':', 1).join(), sessionId: key.replace(/^.*?:/, '') }),
    ),
})

export class Border {
  readonly #machine: string

  constructor(machine: string) {
    this.#machine = machine
  }

  /** A call's input, in the other machine's terms. */
  outward(value: unknown): unknown {
    if (typeof value !== 'object' || value === null) return value
    if (Array.isArray(value)) return value.map((item) => this.outward(item))
    const renamed = (name: unknown) =>
      name === this.#machine ? thisMachine : name === thisMachine ? nearMachine : name
    return Object.fromEntries(
      Object.entries(value).map(([key, field]) => [key, key === 'machine' ? renamed(field) : this.outward(field)]),
    )
  }

  answer<Name extends HostCallName>(name: Name, value: unknown): CallOutput<Name> {
    return this.#parse(parsers.answers.shape[name], value ?? undefined, name) as CallOutput<Name>
  }

  event(event: unknown): HostEvent {
    const { name, payload } = Object(event) as { name: unknown; payload: unknown }
    const { shape } = parsers.events
    const parser = typeof name === 'string' && Object.hasOwn(shape, name) ? shape[name] : undefined
    return { name, payload: this.#parse(parser, payload, 'event') } as HostEvent
  }

  failure(error: unknown): Failure {
    return new Failure(this.#parse(parsers.problem, toProblem(error), 'problem') as Problem)
  }

  #parse(parser: z.ZodType = z.never(), value: unknown, what: string): unknown {
    sender = this.#machine
    const parsed = parser.safeParse(value)
    if (parsed.success) return parsed.data
    const [issue] = parsed.error.issues
    const detail = `${what} ${issue?.path.join('.')}: ${issue?.message}`.slice(0, 300)
    throw new Failure({ key: 'machines.malformed', detail })
  }
}

function isShallow(value: unknown, room: number): boolean {
  if (typeof value !== 'object' || value === null) return true
  return room > 0 && Object.values(value).every((inner) => isShallow(inner, room - 1))
}
