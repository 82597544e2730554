/** Each subcommand, from the start of the process to its end. */
import assert from 'node:assert/strict'
import { renameSync } from 'node:fs'
import { rejoin } from '../harness/command-line.ts'
import type { Bench } from '../harness/fixture.ts'

export async function commands({ box, store, runs, record }: Bench) {
  const [short] = store.sessions.toSorted((a, b) => a.turns - b.turns)
  const lines = {
    '`rejoin --help`': ['--help'],
    '`rejoin list --limit 20`': ['list', '--limit', '20'],
    '`rejoin list --json`': ['list', '--json'],
    '`rejoin show`, a short session': ['show', short.sessionId],
    '`rejoin show`, 2,000 turns': ['show', store.long.sessionId],
    '`rejoin search`, a rare word': ['search', store.rareWord],
    '`rejoin show --context`, 2,000 turns': ['show', store.long.sessionId, '--context'],
    '`rejoin doctor`, with no adapter': ['doctor'],
  }
  for (const [work, args] of Object.entries(lines)) {
    for (let run = 0; run < runs; run++) {
      const { ms, output } = rejoin(box, ...args)
      if (args.includes('--json')) assert.equal(JSON.parse(output).length, store.sessions.length)
      record(work, ms)
    }
  }

  // There and back, which leaves the store as it was.
  const { cwd } = store.long
  for (const [from, to] of [
    [cwd, `${cwd}-moved`],
    [`${cwd}-moved`, cwd],
  ]) {
    renameSync(from, to)
    record('`rejoin repair --yes`, one folder of thirty', rejoin(box, 'repair', from, to, '--yes').ms)
  }
}
