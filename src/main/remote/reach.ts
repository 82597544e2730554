/** Gets from a machine's name to Rejoin's own code running there, sending what is missing on the way. */
import { randomUUID } from 'node:crypto'
import { Failure, type Problem } from '../../shared/problem'
import type { Machine } from '../../shared/settings'
import { farScript } from './far-script'
import { buildId, nodeVersion, type Piece, piecesOf, type Supply } from './payload'
import { openTransport, type Transport, type TransportOptions } from './transport'

const sentAtOnce = 256 * 1024
/** Lines that a profile may print. */
const mostChatter = 10_000

export interface Way extends Supply, TransportOptions {
  /** Called before the first byte of what the machine lacks, and as the rest goes. */
  onProgress(bytes: { sent: number; total: number }): void
  /** The other machine has been heard from, or this one has work of its own for a while. */
  onStep?(isWaiting: boolean): void
}

export interface Reached extends Transport {
  /** The next thing that Rejoin's own code says there. */
  hear(otherwise: Problem['key']): Promise<string>
}

/** `words` are the arguments of `far.js`, each of letters, digits and dashes. Only `run` installs anything. */
export async function reach(machine: Machine, verb: 'run' | 'remove', words: string[], way: Way): Promise<Reached> {
  const names = { mark: randomUUID(), app: `app-${await buildId()}`, node: `node-${nodeVersion}` }
  const transport = await openTransport(machine, way)
  const { lines, input } = transport

  async function hear(otherwise: Problem['key']): Promise<string> {
    way.onStep?.(true)
    for (let count = 0; count < mostChatter; count++) {
      const line = await lines.next().catch(() => undefined)
      if (line === undefined) break
      if (line.startsWith(`${names.mark} `)) return line.slice(names.mark.length + 1)
    }
    way.signal.throwIfAborted()
    throw await transport.failure(otherwise)
  }

  async function install(parts: (readonly [string, Piece[]])[]): Promise<void> {
    const total = parts.flatMap(([, pieces]) => pieces).reduce((sum, { bytes }) => sum + bytes.length, 0)
    let sent = 0
    way.onProgress({ sent, total })
    for (const [part, pieces] of parts) {
      for (const { place, bytes } of pieces) {
        input.write(`put ${place} ${bytes.length}\n`)
        await hear('machines.notInstalled')
        for (let start = 0; start < bytes.length && input.writable; start += sentAtOnce) {
          const chunk = bytes.subarray(start, start + sentAtOnce)
          await new Promise((written) => input.write(chunk, written))
          way.onStep?.(true)
          way.onProgress({ sent: (sent += chunk.length), total })
        }
        await hear('machines.notInstalled')
      }
      input.write(`keep ${part}\n`)
      await hear(part === 'node' ? 'machines.nodeDoesNotRun' : 'machines.notInstalled')
    }
  }

  try {
    input.write(farScript(names))
    const [system = '', ...missing] = (await hear('machines.unreachable')).split(' ')
    const wanted = verb === 'run' ? (['node', 'app'] as const).filter((part) => missing.includes(part)) : []
    if (wanted.length > 0) {
      way.onStep?.(false)
      await install(await Promise.all(wanted.map(async (part) => [part, await piecesOf(part, system, way)] as const)))
    }
    input.write(`${verb} ${words.join(' ')}\n`)
    return { ...transport, hear }
  } catch (error) {
    transport.close()
    if (!(error instanceof Failure)) throw error
    throw new Failure({ ...error.problem, values: { machine: machine.name, ...error.problem.values } })
  }
}
