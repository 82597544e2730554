/** `npm run bench`: measures the built app on seeded stores, and prints Markdown. Progress goes to stderr. */
import { availableParallelism, cpus, totalmem } from 'node:os'
import { parseArgs } from 'node:util'
import { allWriters } from '../e2e/support/writers/index.ts'
import { type Bench, createFixture } from './harness/fixture.ts'
import { installPeer } from './harness/peer.ts'
import { peerAgent, peerColumns, Report } from './harness/report.ts'
import { changes } from './scenarios/changes.ts'
import { chat } from './scenarios/chat.ts'
import { commands } from './scenarios/commands.ts'
import { features } from './scenarios/features.ts'
import { footprint } from './scenarios/footprint.ts'
import { handoff } from './scenarios/handoff.ts'
import { launch } from './scenarios/launch.ts'
import { machines } from './scenarios/machines.ts'
import { mixed } from './scenarios/mixed.ts'
import { presence } from './scenarios/presence.ts'
import { reading } from './scenarios/reading.ts'
import { search } from './scenarios/search.ts'
import { shapes } from './scenarios/shapes.ts'
import { snapshots } from './scenarios/snapshots.ts'
import { soak } from './scenarios/soak.ts'
import { streaming } from './scenarios/streaming.ts'
import { usage } from './scenarios/usage.ts'

type Scenario = (bench: Bench) => Promise<void>

/** These run on a store of each size. */
const scaling: Record<string, Scenario> = {
  launch,
  reading,
  presence,
  search,
  footprint,
  features,
  commands,
  handoff,
  usage,
}
/** These do not depend on the size of the store, so they run on the first one only. */
const fixed: Record<string, Scenario> = { mixed, chat, streaming, shapes, changes, snapshots, machines, soak }

const { values: options } = parseArgs({
  options: {
    peer: { type: 'boolean', default: false },
    only: { type: 'string', default: Object.keys({ ...scaling, ...fixed }).join() },
    agents: { type: 'string', default: Object.keys(allWriters).join() },
    sessions: { type: 'string', default: '1500,15000' },
    runs: { type: 'string', default: '3' },
    seed: { type: 'string', default: '1' },
  },
})
const names = options.only.split(',')
const unknown = names.filter((name) => !(name in scaling || name in fixed))
if (unknown.length > 0)
  throw new Error(`No such scenario: ${unknown.join()}. Choose from ${Object.keys({ ...scaling, ...fixed }).join()}`)
if (options.peer) installPeer()

for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1))

const report = new Report()
const sizes = options.sessions.split(',').map(Number)
for (const size of sizes) {
  const scenarios = Object.entries({ ...scaling, ...(size === sizes[0] && fixed) }).filter(([name]) =>
    names.includes(name),
  )
  for (const agent of scenarios.length > 0 ? options.agents.split(',') : []) {
    const table = `${size.toLocaleString('en')} sessions`
    console.error(`Writing ${table} of ${agent}`)
    using fixture = createFixture({ agent, sessions: size, seed: Number(options.seed) })
    for (const [name, scenario] of scenarios) {
      console.error(name)
      await scenario({
        ...fixture,
        runs: Number(options.runs),
        record: report.recorder(table, agent),
        recordPeer:
          options.peer && agent === peerAgent && size === sizes[0]
            ? { app: report.recorder(table, peerColumns.app), server: report.recorder(table, peerColumns.server) }
            : undefined,
      }).catch((error) => {
        process.exitCode = 1
        console.error(`${name} failed on ${table} of ${agent}:`, error)
      })
    }
  }
}

const machine = `${cpus()[0].model}, ${availableParallelism()} cores, ${Math.round(totalmem() / 2 ** 30)} GB`
console.log(`Medians of ${options.runs} runs with seed ${options.seed}, on ${machine}.\n\n${report.markdown()}`)
if (process.exitCode) console.log('\nSome scenarios failed, so figures are missing.')
