/** A sandbox that holds one agent's seeded store, and what a scenario is given. */
import { rmSync } from 'node:fs'
import { basename } from 'node:path'
import { createSandbox, type SandboxOptions } from '../../e2e/support/sandbox.ts'
import { trustInRejoin } from '../../e2e/support/trust.ts'
import { allWriters } from '../../e2e/support/writers/index.ts'
import { generateStore, type StoreOptions } from '../store/index.ts'
import type { peerColumns, Recorder } from './report.ts'

export type Bench = Omit<ReturnType<typeof createFixture>, typeof Symbol.dispose> & {
  /** How many times each figure is taken. */
  runs: number
  record: Recorder
  /** Present where the peer is to be measured too. */
  recordPeer?: Record<keyof typeof peerColumns, Recorder>
}

export function createFixture(options: Omit<StoreOptions, 'home'>, sandbox: SandboxOptions = { agents: false }) {
  const { agent, seed } = options
  const box = createSandbox(sandbox)
  // A store takes gigabytes, so it goes even when the run is interrupted.
  process.once('exit', box.remove)
  const store = generateStore({ ...options, home: box.home })
  trustInRejoin(box.home, [agent], [box.project, ...store.sessions.map(({ cwd }) => cwd)])

  /** A session of one turn, which lasts until it is disposed of. */
  function addSession(title: string) {
    let lastText = `The end of ${title}.`
    const turn = (say: string) => ({ prompt: 'Carry on', steps: [{ say }] })
    const {
      sessionId,
      path,
      append,
      remove = () => rmSync(path),
    } = allWriters[agent](box.home, { cwd: box.project, title, turns: [turn(lastText)] })
    return {
      sessionId,
      path,
      title,
      get lastText() {
        return lastText
      },
      append: (say: string) => append(turn((lastText = say))),
      [Symbol.dispose]: remove,
    }
  }

  return {
    agent,
    seed,
    box,
    store: { ...store, folderName: basename(store.long.cwd) },
    addSession,
    [Symbol.dispose]() {
      process.off('exit', box.remove)
      box.remove()
    },
  }
}
