/**
 * How long a snapshot holds up a message, beside `git status`. That is the time until the agent has the message, less the
 * same in the home folder, of which there are no snapshots.
 */
import assert from 'node:assert/strict'
import { appendFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { dataFolderOf, projectFolder } from '../../e2e/support/launch.ts'
import { createRepository } from '../../e2e/support/project-repository.ts'
import { trustInRejoin } from '../../e2e/support/trust.ts'
import { writers } from '../../e2e/support/writers/index.ts'
import { type Bench, createFixture } from '../harness/fixture.ts'
import { untilQuiet } from '../harness/processes.ts'
import { median } from '../harness/report.ts'
import { openWindow, type Window } from '../harness/window.ts'

const echo = {
  id: 'echo',
  name: 'Echo',
  command: 'node',
  args: [join(projectFolder, 'e2e/support/wayward-adapter.ts')],
}
const laterSends = 5

const pathOf = (index: number) => `part-${Math.floor(index / 100)}/module-${index}.ts`

/** Runs in the page. */
async function send(ref: object): Promise<number> {
  const started = performance.now()
  const outcome = await window.rejoin.call('chat.send', { ...ref, blocks: [{ type: 'text', text: 'Hello' }] })
  if ('problem' in outcome) throw new Error(outcome.problem.key)
  return performance.now() - started
}

async function sessionIn({ call, page, pid }: Window, cwd: string) {
  const { value: ref, problem } = await call('chat.prepare', { agent: echo.id, cwd })
  assert.equal(problem, undefined)
  return {
    ref,
    sendAtOnce: () => page.evaluate(send, ref),
    send: () => untilQuiet(pid).then(() => page.evaluate(send, ref)),
  }
}

export async function snapshots({ agent, seed, runs, record }: Bench) {
  // Every agent's turns get the same snapshots.
  if (agent !== Object.keys(writers)[0]) return
  using fixture = createFixture({ agent, seed, sessions: 1, turns: 1, long: 1 })
  const { box } = fixture
  writeFileSync(join(dataFolderOf(box), 'settings.json'), JSON.stringify({ customAgents: [echo] }))
  for (const files of [100, 50_000]) {
    const size = `${files.toLocaleString('en')} files`
    const cwd = join(box.home, `repository-${files}`)
    const contents = Array.from({ length: files }, (_, index) => [pathOf(index), `// ${index}\n`])
    const { git } = createRepository(box, Object.fromEntries(contents), cwd)
    trustInRejoin(box.home, [echo.id], [box.home, cwd])
    // Git reads every file that is of the same second as its index, until a command writes that anew.
    await sleep(1000)
    const status = () => {
      const started = performance.now()
      git('status')
      record(`\`git status\`, ${size}`, performance.now() - started)
    }
    const goal = 'one `git status`'

    for (let run = 0; run < runs; run++) {
      let without: number
      {
        await using window = await openWindow(box)
        const home = await sessionIn(window, box.home)
        const times = []
        for (let turn = 0; turn < laterSends; turn++) times.push(await home.send())
        without = median(times)

        const session = await sessionIn(window, cwd)
        record(`A snapshot delays the first send, ${size}`, (await session.send()) - without, { goal })
        for (let turn = 0; turn < laterSends; turn++) {
          // Both are timed after a quiet second, and in turn, since the machine's speed drifts.
          await untilQuiet(window.pid)
          status()
          await untilQuiet(window.pid)
          appendFileSync(join(cwd, pathOf(turn)), '// Edited by hand.\n')
          record(`A snapshot delays a later send, ${size}`, (await session.sendAtOnce()) - without, { goal })
        }
        const { value: turns } = await window.call('undo.list', session.ref)
        assert.deepEqual(
          turns.filter(({ problem }) => problem),
          [],
        )
      }
      await using window = await openWindow(box)
      const hurried = await sessionIn(window, cwd)
      record(`The first send, the moment an agent has started, ${size}`, (await hurried.sendAtOnce()) - without)
    }
  }
}
