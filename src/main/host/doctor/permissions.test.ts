import { execFileSync } from 'node:child_process'
import { chmodSync } from 'node:fs'
import { dirname } from 'node:path'
import { beforeAll, expect, onTestFinished, test } from 'vitest'
import { createSandbox } from '../../../../e2e/support/sandbox.ts'
import { exchange, storeOf } from '../../../../e2e/support/stores.ts'
import { writers } from '../../../../e2e/support/writers/index.ts'
import { builtInAgents } from '../agents'
import { applyRepairs, checkStores } from './stores'

const nobody = 65_534

// The user that root becomes below may not be able to read the checkout, so the code is loaded first.
beforeAll(() => Promise.all(builtInAgents.map(async ({ upkeep }) => upkeep?.())))

/** Three sessions: a sound one, one whose log may not be read, and one whose folder may not. */
function denied(agent) {
  const box = createSandbox({ agents: false })
  const [sound, file, folder] = [1, 2, 3].map((day) =>
    writers[agent](box.home, { cwd: `/gone/${day}`, updatedAt: Date.UTC(2026, 0, day, 12), turns: [exchange('Hi')] }),
  )
  // Modes would not stop root.
  const isRoot = process.getuid() === 0
  if (isRoot) {
    execFileSync('chown', ['-hR', String(nobody), box.root])
    process.seteuid(nobody)
  }
  onTestFinished(() => {
    if (isRoot) process.seteuid(0)
    execFileSync('chmod', ['-R', 'u+rwX', box.root])
    box.remove()
  })
  for (const path of [file.path, dirname(folder.path)]) chmodSync(path, 0)
  return { box, sound, file, folder }
}

test.for(Object.keys(writers))('%s: what may not be read is named, and hides no other session', async (agent) => {
  const { box, sound, file, folder } = denied(agent)
  const { store, summary, read } = storeOf(agent, box.home)
  const { files, problems } = await store.scan()
  expect(new Set(files.map(({ path }) => path))).toEqual(new Set([sound.path, file.path]))
  expect(problems).toMatchObject([{ key: 'logs.unreadable', values: { path: dirname(folder.path) } }])
  expect(await summary(sound.sessionId)).toMatchObject({ title: 'Hi' })
  await expect(summary(file.sessionId)).rejects.toThrow('logs.unreadable')
  await expect(read(file.sessionId)).rejects.toThrow('logs.unreadable')
})

test('what may not be read is no defect, and a repair that may not write finishes once it may', async () => {
  const { box, sound } = denied('dsh')
  const findings = (await checkStores(box.env)).get('dsh').map(({ level, problem }) => `${level} ${problem.key}`)
  expect(findings).toEqual(['unchecked logs.unreadable', 'unchecked logs.unreadable'])

  const [bucket, move] = [dirname(dirname(sound.path)), { from: '/gone', to: box.project }]
  chmodSync(bucket, 0o500)
  await expect(applyRepairs(box.env, move)).rejects.toThrow('dsh.repair.denied')
  chmodSync(bucket, 0o700)
  const [{ sessions, skipped }] = await applyRepairs(box.env, move)
  expect(sessions).toMatchObject([{ id: sound.sessionId }])
  expect(skipped).toHaveLength(2)
})
