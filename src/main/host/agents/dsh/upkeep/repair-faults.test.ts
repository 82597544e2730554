/** A repair is interrupted before each of its changes to the disk in turn, and then run again. */
import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'
import { dirname, join } from 'node:path'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { directoryOf, frameOf, listStore } from '../../../../../../e2e/support/dsh/files'
import { scratchHome, sessionsIn, writeWorkspaces } from '../../../../../../e2e/support/dsh/home'
import { dshUpkeep } from '.'
import * as locks from './locks'

const changes = [
  'mkdirSync',
  'mkdtempSync',
  'openSync',
  'writeFileSync',
  'renameSync',
  'linkSync',
  'rmSync',
  'rmdirSync',
  'writeFile',
  'rename',
  'rm',
]

beforeEach(() => void vi.spyOn(locks, 'runningDsh').mockReturnValue([]))
afterEach(() => void vi.restoreAllMocks())

function prepared({ halfRepaired = false } = {}) {
  const scratch = scratchHome()
  const { home, add, folder } = scratch
  const move = { from: join(folder, '旧😀'), to: join(folder, 'new') }
  fs.mkdirSync(move.to)
  const path = add({ id: 'a', cwd: move.from })
  add({ id: 'b', cwd: `${move.from}/web` })
  writeWorkspaces(home, { w: { path: move.from, sessionIds: ['a'] } })
  const { a, b } = sessionsIn(home)
  const moved = { a: { ...a, cwd: move.to }, b: { ...b, cwd: `${move.to}/web` } }
  if (halfRepaired) fs.renameSync(join(path, '../..'), dirname(directoryOf(home, { id: 'a', cwd: move.to })))
  return { ...scratch, path, move, moved }
}

/** Repairs, and calls `before` ahead of each change. Gives the number of changes, and the failure if there was one. */
async function watched({ env, move }, before: (step: number, call: string, values: unknown[]) => void) {
  let [steps, inside] = [0, false]
  // Syncing changes nothing that a running system can see.
  const spies = [vi.spyOn(fs, 'fsyncSync').mockReturnValue()]
  for (const name of changes) {
    const owner = name.endsWith('Sync') ? fs : fs.promises
    const real = owner[name]
    const spy = vi.spyOn(owner, name).mockImplementation((...values) => {
      const reads = name === 'openSync' && (values[1] === 'r' || (typeof values[1] === 'number' && !(values[1] & 3)))
      if (inside || reads) return real(...values)
      inside = true
      try {
        before(steps++, name, values)
        return real(...values)
      } finally {
        inside = false
      }
    })
    spies.push(spy)
  }
  syncBuiltinESMExports()
  const failure = await dshUpkeep.repair(env, move).then(
    () => undefined,
    (error) => error.problem?.key ?? error,
  )
  for (const spy of spies) spy.mockRestore()
  syncBuiltinESMExports()
  return { steps, failure }
}

async function expectFinished(home: string, { move, moved }) {
  const env = { DSH_HOME: home }
  expect((await watched({ env, move }, () => {})).failure).toBeUndefined()
  expect(sessionsIn(home)).toEqual(moved)
  expect(JSON.parse(fs.readFileSync(join(home, 'storages/workspace.json'), 'utf8')).tables.workspaces.w.path).toBe(
    move.to,
  )
  expect(await dshUpkeep.check(env)).toEqual([])
}

test.each([false, true])('killed at any step (half repaired: %s)', async (halfRepaired) => {
  const scratch = prepared({ halfRepaired })
  const left = (step: number) => join(scratch.folder, `killed-${step}`)
  // A kill leaves the disk exactly as it is between two calls, or with part of a write.
  const { steps } = await watched(scratch, (step) => fs.cpSync(scratch.home, left(step), { recursive: true }))
  expect(steps).toBeGreaterThan(25)
  for (let step = 0; step < steps; step++) {
    if (!halfRepaired) {
      const findings = await dshUpkeep.check({ DSH_HOME: left(step) })
      const hidden = listStore(left(step)).size < 2
      expect(findings.map(({ repair }) => repair)).toEqual(hidden ? [scratch.move] : [])
    }
    await expectFinished(left(step), scratch)
  }
})

test('out of disk space from any step on', async () => {
  const { steps } = await watched(prepared(), () => {})
  for (let full = 0; full < steps; full++) {
    const scratch = prepared()
    const { failure } = await watched(scratch, (step, call, [file, content]) => {
      if (step < full) return
      if (call.startsWith('writeFile')) fs.writeFileSync(file, Buffer.from(content).subarray(0, 9))
      throw Object.assign(new Error('no space left on device'), { code: 'ENOSPC' })
    })
    expect(failure).toBe('dsh.repair.diskFull')
    expect(() => listStore(scratch.home)).not.toThrow()
    await expectFinished(scratch.home, scratch)
  }
})

test('raced at any step by a writer that ignores the lock', async () => {
  const { steps } = await watched(prepared(), () => {})
  const batch = frameOf([{ type: 'session/title', seq: 99, data: { title: 'Raced' } }])
  for (let racing = 0; racing < steps; racing++) {
    const scratch = prepared()
    const { path, home, move, moved } = scratch
    let descriptor: number | undefined
    // As dsh does, it opens the log for one append. That lands a step later, wherever the file is by then.
    await watched(scratch, (step) => {
      const log = [path, join(directoryOf(home, { id: 'a', cwd: move.to }), 'session.v4.jsonl.zstd')].find(
        fs.existsSync,
      )
      if (step === racing - 1 && log) descriptor = fs.openSync(log, 'a')
      if (step !== racing || descriptor === undefined) return
      fs.writeSync(descriptor, batch)
      fs.closeSync(descriptor)
      moved.a.rest += batch.toString('hex')
    })
    await expectFinished(home, scratch)
  }
})

test('what reaches the old log after the swap is carried over, and a new session fails the repair', async () => {
  const scratch = prepared()
  const descriptor = fs.openSync(scratch.path, 'a')
  const batch = frameOf([{ type: 'step/end', seq: 99 }])
  const { failure } = await watched(scratch, (_, call, [, target]) => {
    if (call !== 'rename' || !target.endsWith('workspace.json')) return
    fs.writeSync(descriptor, batch)
    scratch.add({ id: 'late', cwd: scratch.move.from })
  })
  fs.closeSync(descriptor)
  expect(failure).toBe('dsh.repair.raced')
  scratch.moved.a.rest += batch.toString('hex')
  const late = { ...sessionsIn(scratch.home).late, cwd: scratch.move.to }
  await expectFinished(scratch.home, { ...scratch, moved: { ...scratch.moved, late } })
})

test('every session stays locked from the first move to the last', async () => {
  const scratch = prepared()
  const free = () =>
    fs
      .globSync('**/session.lock', { cwd: scratch.home })
      .map(
        (lock) =>
          spawnSync('perl', ['-e', 'open F, $ARGV[0]; exit !flock F, 6', join(scratch.home, lock)]).status === 0,
      )
  const seen = []
  await watched(scratch, (_, call) => call.startsWith('rename') && seen.push(...free()))
  expect([new Set(seen), free()]).toEqual([new Set([false]), [true, true]])
})
