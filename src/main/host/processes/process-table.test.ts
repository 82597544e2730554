import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { expect, onTestFinished, test } from 'vitest'
import { processTable, psTable } from './process-table'

const tables = [['this system’s table', processTable()], ...(existsSync('/bin/ps') ? [['ps', psTable]] : [])]

test.each(tables)('%s tells a child’s parent, and that it started no earlier', async (_, read) => {
  const child = spawn(process.execPath, ['-e', 'process.stdin.resume()'], { env: {} })
  onTestFinished(() => void child.kill())
  await once(child, 'spawn')
  const rows = await read(() => true)
  const [own, its] = [process.pid, child.pid].map((pid) => rows.find((row) => row.pid === pid))
  expect(its).toMatchObject({ parent: process.pid, name: expect.stringMatching(/^(node|MainThread)/) })
  expect(own.started).toBeGreaterThan(0)
  expect(its.started).toBeGreaterThanOrEqual(own.started)
})
