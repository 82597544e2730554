/**
 * Rejoin is never looser than the terminal, and says why where it is stricter. Each row is run in the agent's real
 * terminal program and then in Rejoin. `npm test` takes the quick rows, and `npm run parity` all of them.
 * An agent that has to be installed has its rows in `e2e/agents/`, where all of them are run.
 */
import { expect, test } from 'vitest'
import { hasPrivateEtc } from './home.ts'
import { inRejoin } from './in-rejoin.ts'
import { inTerminal } from './in-terminal.ts'
import type { Program } from './program.ts'
import type { Outcome, Row } from './row.ts'

export function compare(program: Program, rows: Row[]): void {
  const takesAll = program.install !== undefined || process.env.PARITY === 'all'
  for (const row of rows.filter(({ quick }) => quick || takesAll)) {
    test.skipIf(row.managed && !hasPrivateEtc)(`${program.agent}: ${row.name}`, { timeout: 120_000 }, async () => {
      const terminal = await inTerminal(program, row)
      expect({ ...terminal, ...terminal.probes }, 'in the terminal').toMatchObject(row.terminal)
      const rejoin = await inRejoin(program, row)

      const [there, here] = [unasked(terminal), unasked(rejoin)]
      // Where the terminal asks about a setting, Rejoin can instead start without it, in the mode that asks.
      const harmless = terminal.start === 'asks' && row.note ? ['starts', 'allows rules'] : []
      const looser = here.filter((what) => !there.includes(what) && !harmless.includes(what))
      const stricter = there.filter((what) => !here.includes(what) && !rejoin.note && !row.keeps?.includes(what))
      const note = row.note ?? (terminal.start === 'asks' ? 'trust.needed' : undefined)
      expect({ looser, stricter, note: rejoin.note }).toEqual({ looser: [], stricter: [], note })
    })
  }
}

/** All that happened without a question. */
function unasked({ start, ran, probes, allows }: Outcome): string[] {
  const done = Object.keys(probes).filter((name) => probes[name] === 'done')
  return [
    ...(start === 'starts' ? ['starts'] : []),
    ...ran.map((name) => `runs the ${name}`),
    ...done.map((name) => `does ${name}`),
    ...allows.map((name) => `allows ${name}`),
  ]
}
