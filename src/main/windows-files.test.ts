/** Two refusals that only Windows makes, played by a stand-in for the file system. */
import { chmodSync, readFileSync } from 'node:fs'
import { rename, stat } from 'node:fs/promises'
import { dirname } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { createSandbox } from '../../e2e/support/sandbox'
import { resolveCommand } from './commands'
import { replaceFile } from './storage/replace-file'

vi.mock('node:fs/promises', { spy: true })

const refusal = (code: string) => Object.assign(new Error(code), { code })

function fileNamed(name: string): string {
  const box = createSandbox({ agents: false })
  onTestFinished(() => {
    vi.restoreAllMocks()
    box.remove()
  })
  return box.write(name, '')
}

test('a Store app’s alias is a program', async () => {
  const alias = fileNamed('WindowsApps/wt.exe')
  chmodSync(alias, 0o755)
  vi.mocked(stat).mockRejectedValueOnce(refusal('EACCES'))
  expect(await resolveCommand('wt', { Path: dirname(alias) }, 'win32')).toBe(alias)
})

test('a file is replaced once another program has let go of it', async () => {
  const file = fileNamed('settings.json')
  vi.spyOn(process, 'platform', 'get').mockReturnValue('win32')
  vi.mocked(rename).mockRejectedValueOnce(refusal('EPERM')).mockRejectedValueOnce(refusal('EBUSY'))
  await replaceFile(file, 'new')
  expect(readFileSync(file, 'utf8')).toBe('new')
})
