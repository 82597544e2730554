import * as fs from 'node:fs'
import { writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { settings } from '../../shared/settings'
import { dataFolder } from './data-folder'
import { readSettings, UserData } from './user-data'

vi.mock('node:fs/promises', { spy: true })

const defaults = settings.parse({})
const draft = (text) => ({ draft: { text, attachments: [], queued: [] } })
let folder, problems
const open = () => new UserData(folder, (problem) => problems.push(problem))
const read = (name) => fs.readFileSync(join(folder, name), 'utf8')
const edit = (text) => fs.writeFileSync(join(folder, 'settings.json'), text)

beforeEach(() => {
  folder = fs.mkdtempSync(join(tmpdir(), 'rejoin-'))
  problems = []
})
afterEach(() => {
  vi.mocked(writeFile).mockReset()
  fs.rmSync(folder, { recursive: true })
})

test('writes nothing until something changes, and then a versioned file that the next launch reads', async () => {
  const data = open()
  await data.flush()
  expect(fs.readdirSync(folder)).toEqual([])
  await data.settings.set({ ...defaults, theme: 'dark' })
  expect(JSON.parse(read('settings.json'))).toMatchObject({ version: 1, theme: 'dark' })
  expect(open().settings.value.theme).toBe('dark')
  expect(readSettings(folder).theme).toBe('dark')
  expect(problems).toEqual([])
})

test('takes a file that was written by hand, with a BOM, CRLF and no version', async () => {
  edit('\ufeff{\r\n  "language": "zh",\r\n  "commands": { "codex": { "command": "my-codex" } }\r\n}\r\n')
  const data = open()
  await data.flush()
  const commands = { codex: { command: 'my-codex', args: [], env: {} } }
  expect(data.settings.value).toEqual({ ...defaults, language: 'zh', commands })
  expect(problems).toEqual([])
})

const good = { id: 'good', name: 'Good', command: 'good', args: [], env: {} }

test.each([
  ['broken JSON', '{ "theme": "dark",, }', {}, /JSON/],
  ['no object', '[1]', {}, /object/],
  ['a wrong value', '{ "theme": "blue", "language": "zh" }', { language: 'zh' }, /^theme: /],
  ['a misspelt name', '{ "them": "dark", "language": "zh" }', { language: 'zh' }, /"them"/],
  [
    'one bad agent',
    JSON.stringify({ customAgents: [{ id: 'bad' }, good] }),
    { customAgents: [good] },
    /^customAgents.0/,
  ],
  ['a later format', '{ "version": 2, "theme": "dark" }', { theme: 'dark' }, /found 2/],
])('sets aside a file with %s, and keeps what is good in it', async (_, text, kept, cause) => {
  edit(text)
  const data = open()
  await data.flush()
  expect(data.settings.value).toEqual({ ...defaults, ...kept })
  expect(problems).toMatchObject([{ key: 'desktop.storage.setAside', detail: expect.stringMatching(cause) }])
  expect(read(problems[0].values.aside)).toBe(text)
  await open().flush()
  expect(problems).toHaveLength(1)
})

test('follows edits while it runs, and leaves a half-made edit alone until it has to save', async () => {
  const data = open()
  edit('{ "theme": "dark" }')
  await data.settings.reload()
  edit('{ "theme": "lig')
  await data.settings.reload()
  await data.settings.reload()
  expect(data.settings.value.theme).toBe('dark')
  expect(read('settings.json')).toBe('{ "theme": "lig')
  await data.settings.set(defaults)
  expect(problems.map(({ key }) => key)).toEqual(['desktop.storage.mistake', 'desktop.storage.setAside'])
})

test('on a full disk keeps the last file and the new value, says why, and saves once there is room', async () => {
  const data = open()
  await data.draft('claude:1').set(draft('first'))
  vi.mocked(writeFile).mockImplementation(async (path, text) => {
    fs.writeFileSync(path, text.slice(0, 9))
    throw Object.assign(new Error('no space left on device'), { code: 'ENOSPC' })
  })
  const full = { problem: { key: 'desktop.storage.diskFull' } }
  await expect(data.draft('claude:1').set(draft('second'))).rejects.toMatchObject(full)
  await expect(data.flush()).rejects.toMatchObject(full)
  expect(data.draft('claude:1').value).toEqual(draft('second'))
  expect(open().draft('claude:1').value).toEqual(draft('first'))
  expect(fs.readdirSync(join(folder, 'drafts'))).toHaveLength(1)

  vi.mocked(writeFile).mockReset()
  await data.flush()
  expect(open().draft('claude:1').value).toEqual(draft('second'))
})

test('folds a burst of changes into one write, and leaves no trace of a draft that was sent', async () => {
  const file = open().draft('custom:../../a/会话')
  await Promise.all(Array.from({ length: 100 }, (_, count) => file.set(draft(`text ${count}`))))
  expect(writeFile).toHaveBeenCalledTimes(1)
  expect(open().draft('custom:../../a/会话').value).toEqual(draft('text 99'))
  await Promise.all([file.set(draft('last')), file.delete()])
  expect(fs.readdirSync(folder, { recursive: true })).toEqual(['drafts'])
})

test('the next launch knows whose drafts there are', async () => {
  const data = open()
  expect(await data.draftKeys()).toEqual([])
  await data.draft('any:1').set({ key: 'any:1', ...draft('typed') })
  await data.flush()
  expect(await open().draftKeys()).toEqual(['any:1'])
})

test.skipIf(process.platform === 'win32')(
  'keeps linked settings linked, and readable by their owner only',
  async () => {
    fs.writeFileSync(join(folder, 'dotfile'), '{}')
    fs.symlinkSync('dotfile', join(folder, 'settings.json'))
    await open().settings.set({ ...defaults, theme: 'dark' })
    expect(read('dotfile')).toContain('dark')
    expect(fs.statSync(join(folder, 'dotfile')).mode & 0o777).toBe(0o600)
  },
)

test.each([
  ['linux', { HOME: '/u' }, '/u/.config/Rejoin'],
  ['linux', { HOME: '/u', XDG_CONFIG_HOME: '/x' }, '/x/Rejoin'],
  ['darwin', { HOME: '/u' }, '/u/Library/Application Support/Rejoin'],
  ['win32', { APPDATA: '/roaming' }, '/roaming/Rejoin'],
])('finds the data folder on %s', (platform, env, path) => {
  expect(dataFolder(env, platform)).toBe(join(path))
})
