/** Another machine, behind a real sshd and a relay that adds 50 ms to each round trip. */
import assert from 'node:assert/strict'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { dataFolderOf } from '../../e2e/support/launch.ts'
import { createSandbox } from '../../e2e/support/sandbox.ts'
import { startSshd } from '../../e2e/support/sshd.ts'
import { type Bench, createFixture } from '../harness/fixture.ts'
import { launchTime, untilQuiet } from '../harness/processes.ts'
import { transcript, usableList } from '../harness/screen.ts'
import { forgetSelection, openWindow } from '../harness/window.ts'
import { generateOddSession } from '../store/index.ts'

const delayMs = 50
const goal = 'at most 100 ms more than here'

async function reached(far, near, names = ['dev']) {
  const sshd = await startSshd(far, { delayMs })
  sshd.introduceTo(near, { names })
  const configure = (list: string[]) =>
    near.write(
      join(dataFolderOf({ home: '' }), 'settings.json'),
      JSON.stringify({ machines: list.map((name) => ({ name })) }),
    )
  configure(names)
  return Object.assign(sshd, {
    configure,
    async [Symbol.asyncDispose]() {
      configure([])
      await sshd.close()
    },
  })
}

export async function machines(bench: Bench) {
  const { agent, seed, box, store, runs, record } = bench
  using followed = bench.addSession('A session to follow')
  const near = createSandbox({ agents: false })
  process.once('exit', near.remove)

  async function measure(from, where: string, figure = {}, settled = async () => {}) {
    await using window = await openWindow(from)
    await settled()
    record(`Open the 2,000-turn session, ${where}`, await window.open(store.long), figure)
    await window.open(followed)
    for (let turn = 0; turn < runs; turn++) {
      await sleep(500)
      const text = `Appended ${Date.now()}.`
      record(
        `Follow a turn, ${where}`,
        await window.time({ selector: transcript, text }, () => followed.append(text)),
        figure,
      )
    }
    const { ms, count } = await window.search(store.rareWord)
    assert.equal(count, store.rareSessions.length)
    record(`First search for a rare word, ${where}`, ms, figure)
  }

  for (let run = 0; run < runs; run++) {
    await measure(box, 'here')
    await using sshd = await reached(box, near)
    await measure(near, 'on another machine', { goal }, () => untilQuiet(sshd.hostPid()))
  }

  {
    using large = createFixture({ agent, seed, sessions: 1, long: 1 })
    const session = generateOddSession({ home: large.box.home, agent, seed, shape: 'images' })
    await using sshd = await reached(large.box, near)
    await using window = await openWindow(near)
    const before = sshd.crossed.back
    await window.open(session)
    await untilQuiet(window.pid)
    record('Kilobytes that cross to open a 600 MB log', (sshd.crossed.back - before) / 1000, {
      unit: '',
      goal: 'under 1,000',
    })
  }

  // One host serves all ten, since they would otherwise share this machine's cores too.
  using far = createFixture({ agent, seed })
  const names = Array.from({ length: 10 }, (__, index) => `dev${index}`)
  await using sshd = await reached(far.box, box, names)
  {
    await using window = await openWindow(box)
    const isOnline = async () =>
      (await window.call('machines.list')).value.states.every(([, { kind }]) => kind === 'online')
    while (!(await isOnline())) await sleep(500)
  }
  for (let run = 0; run < 2 * runs; run++) {
    for (const list of [[], names]) {
      sshd.configure(list)
      forgetSelection(box)
      await untilQuiet(sshd.hostPid())
      record(
        `Launch with ${list.length > 0 ? 'ten other machines' : 'no other machine'}`,
        await launchTime(box, usableList),
      )
    }
  }
}
