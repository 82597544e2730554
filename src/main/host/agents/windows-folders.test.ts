/** Each agent writes a folder of Windows in its own way, and all have to come out as one project. */
import { realpathSync } from 'node:fs'
import { dirname } from 'node:path'
import { afterEach, expect, onTestFinished, test, vi } from 'vitest'
import { createSandbox } from '../../../../e2e/support/sandbox'
import { Folders } from './gemini/folders'
import { cwdOf } from './opencode/sessions'

const folder = String.raw`C:\Users\Me\Shop`
const onWindows = () => vi.spyOn(process, 'platform', 'get').mockReturnValue('win32')
afterEach(() => void vi.restoreAllMocks())

test('Gemini CLI’s gets its case back, and no link is followed', () => {
  const box = createSandbox({ agents: false })
  onTestFinished(box.remove)
  const project = dirname(box.write('.gemini/tmp/shop/.project_root', folder.toLowerCase()))
  onWindows()
  vi.spyOn(realpathSync, 'native')
    .mockReturnValueOnce(folder)
    .mockReturnValueOnce(String.raw`D:\Shop`)
  expect(new Folders().of(project, () => '')).toBe(folder)
  expect(new Folders().of(project, () => '')).toBe(folder.toLowerCase())
})

test('OpenCode’s gets its backslashes back', () => {
  onWindows()
  expect(cwdOf({ directory: 'C:/Users/Me/Shop' })).toBe(folder)
})
