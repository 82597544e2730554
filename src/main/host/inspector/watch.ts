/** Keeps a listener told of a pass's facts, sending only the parts that it needs and that have changed. */
import { setTimeout as sleep } from 'node:timers/promises'
import type { Facts, ModelCall } from '../../../shared/inspector/facts'
import type { FactsUpdate, Need } from '../../../shared/ipc/inspector'
import type { Cursor } from '../../../shared/items'
import { toProblem } from '../../../shared/problem'
import type { Ledger } from '../agents/context/ledger'
import { type Pass, usualFiles } from './pass'

type Update = Omit<FactsUpdate, 'id'>

/** A look at a log that has not changed reads none of it. A log that is changing is looked at more often. */
const restMs = { shortest: 150, longest: 1000 }

/** Ends when `signal` aborts, or with an update that carries the problem. */
export async function watchPass(
  pass: Pass,
  need: Need,
  loadedFrom: Cursor | undefined,
  send: (update: Update) => void,
  signal: AbortSignal,
): Promise<void> {
  const differ = new Differ()
  try {
    for (let told: string | undefined = '', rest = restMs.shortest; ;) {
      await pass.advance(signal, need, loadedFrom)
      const changed = told !== pass.readAt
      told = pass.readAt
      const update = changed ? differ.ofLog(pass, need) : { facts: {} }
      // A file on disk can change while the log does not.
      if (need === 'all') {
        Object.assign(update.facts, differ.changed({ instructions: await pass.instructions(), usualFiles }))
      }
      signal.throwIfAborted()
      if (Object.keys(update.facts).length > 0) send(update)
      rest = changed ? restMs.shortest : Math.min(restMs.longest, rest * 1.2)
      await sleep(rest, undefined, { signal })
    }
  } catch (error) {
    if (!signal.aborted) send({ facts: {}, problem: toProblem(error) })
  }
}

class Differ {
  readonly #sent = new Map<string, string>()
  #calls?: ModelCall[]
  #forgotten?: { ledger: Ledger; count: number }

  ofLog(pass: Pass, need: Need): Update {
    const { ledger } = pass
    const facts = this.changed({ tasks: pass.tasks() })
    if (need === 'tasks') return { facts }
    const forgotten = ledger.forgotten()
    if (this.#forgotten?.ledger !== ledger || this.#forgotten.count !== forgotten.length) facts.forgotten = forgotten
    this.#forgotten = { ledger, count: forgotten.length }
    if (need === 'forgotten') return { facts }

    Object.assign(
      facts,
      this.changed({ compactions: ledger.compactions(), cost: ledger.cost(), injected: ledger.rows.producers() }),
    )
    const [earlier, calls] = [this.#calls, ledger.calls()]
    this.#calls = calls
    const differing = calls.findIndex((call, index) => call !== earlier?.[index])
    if (differing < 0 && calls.length === earlier?.length) return { facts }
    const callsFrom = differing < 0 ? calls.length : differing
    return { facts: { ...facts, calls: calls.slice(callsFrom) }, callsFrom }
  }

  changed(parts: Partial<Facts>): Partial<Facts> {
    return Object.fromEntries(
      Object.entries(parts).filter(([name, value]) => {
        const [earlier, text] = [this.#sent.get(name), JSON.stringify(value)]
        this.#sent.set(name, text)
        return text !== earlier
      }),
    )
  }
}
