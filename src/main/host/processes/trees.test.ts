/** On a made-up process table, since a test cannot have the system reuse a pid. No process is started or signalled. */
import { EventEmitter } from 'node:events'
import { PassThrough } from 'node:stream'
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest'
import { ProcessTrees } from './trees'

const table = vi.hoisted(() => ({ rows: [] }))
vi.mock('./process-table', () => ({ processTable: () => async () => table.rows }))
vi.mock('node:child_process', () => ({ spawn: () => Object.assign(new EventEmitter(), { stdin: new PassThrough() }) }))

const row = (pid, parent, group, started) => ({ pid, parent, group, started })
const adapter = row(100, 1, 100, 50)
let signalled, leader, tree

describe.skipIf(process.platform === 'win32')('ending an adapter', () => {
  beforeEach(() => {
    signalled = []
    vi.spyOn(process, 'kill').mockImplementation((target) => {
      signalled.push(-target)
      table.rows = table.rows.filter(({ group }) => group !== -target)
    })
    leader = { pid: 100, exitCode: null, signalCode: null }
    tree = new ProcessTrees().add(leader)
  })
  afterEach(() => void vi.restoreAllMocks())

  test('reaches commands in groups of their own, also once their parents and leaders have gone', async () => {
    table.rows = [adapter, row(200, 100, 200, 60), row(300, 200, 300, 60), row(900, 1, 900, 70)]
    await tree.look()
    leader.exitCode = 0
    table.rows = [row(201, 1, 200, 65), row(300, 1, 300, 60), row(900, 1, 900, 70)]
    await tree.end()
    expect(signalled).toEqual([200, 300])
  })

  test('spares a process whose dead parent’s pid has gone to a command', async () => {
    table.rows = [adapter, row(200, 100, 200, 60), row(900, 200, 900, 10)]
    await tree.end()
    expect(signalled).toEqual([100, 200])
  })

  test('spares a group whose number has gone to a stranger since the last look', async () => {
    table.rows = [adapter, row(200, 100, 200, 60), row(301, 100, 300, 60)]
    await tree.look()
    table.rows = [adapter, row(200, 1, 200, 80), row(201, 200, 200, 81), row(300, 1, 300, 80)]
    await tree.end()
    expect(signalled).toEqual([100])
  })

  test('spares a stranger with the pid of an adapter that ended before the first look', async () => {
    leader.exitCode = 1
    table.rows = [row(100, 1, 100, 80)]
    await tree.end()
    expect(signalled).toEqual([])
  })
})
