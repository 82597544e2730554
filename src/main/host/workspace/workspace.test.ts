import { execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { FileIndex } from './file-index'

let home: string
let project: string
let env: Record<string, string>

beforeEach(() => {
  home = realpathSync(mkdtempSync(join(tmpdir(), 'rejoin-')))
  project = join(home, 'my 项目')
  env = { PATH: process.env.PATH ?? '', HOME: home }
  mkdirSync(project)
})

afterEach(() => {
  vi.useRealTimers()
  rmSync(home, { recursive: true })
})

function write(files: Record<string, string>) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(project, path)), { recursive: true })
    writeFileSync(join(project, path), content)
  }
}

test.for([true, false])('files are listed without the ignored ones (repository: %s)', async (repository) => {
  write({
    '../.gitignore': '*',
    '.gitignore': 'dist\r\n*.log\r\n',
    'dist/a.js': '',
    'a.log': '',
    'src/说 明.md': '',
    'z.js': '',
  })
  if (repository) execFileSync('git', ['init'], { cwd: project, env, stdio: 'pipe' })
  expect(await new FileIndex(project, env).find('')).toEqual(['z.js', 'src/说 明.md', '.gitignore'])
})

test('the best match comes first', async () => {
  write({ 'src/message-box.tsx': '', 'docs/messy/sandbox.md': '', 'src/other.ts': '' })
  const index = new FileIndex(project, env)
  expect(await index.find('mesbox')).toEqual(['src/message-box.tsx', 'docs/messy/sandbox.md'])
  expect(await index.find('.\\src\\oth')).toEqual(['src/other.ts'])
})

test('a file that was made since the last listing is found', async () => {
  const index = new FileIndex(project, env)
  expect(await index.find('fresh')).toEqual([])
  write({ 'fresh.ts': '' })
  vi.setSystemTime(Date.now() + 5000)
  expect(await index.find('fresh')).toEqual(['fresh.ts'])
})

test('a folder that is gone is named', async () => {
  const folder = join(home, 'gone')
  await expect(new FileIndex(folder, env).find('a')).rejects.toMatchObject({ problem: { values: { folder } } })
})
