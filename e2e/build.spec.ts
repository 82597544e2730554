import { readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from '@playwright/test'
import { projectFolder } from './support/launch.ts'

test('the first paint waits for little code, in few files', () => {
  const folder = join(projectFolder, 'out/renderer')
  const scripts = readFileSync(join(folder, 'index.html'), 'utf8').match(/assets\/[^"]+\.js/g)
  expect(scripts.length).toBeLessThanOrEqual(2)
  expect(scripts.reduce((sum, path) => sum + statSync(join(folder, path)).size, 0)).toBeLessThan(420_000)
})
