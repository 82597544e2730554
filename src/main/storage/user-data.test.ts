import * as fs from 'node:fs'
import { writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { settings } from '../../shared/settings'
import { dataFolder } from './data-folder'
import { readSettings } from './settings-file'
import { UserData } from './user-data'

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
  expect(readSettings(folder).value.theme).toBe('dark')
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

const typed = `// Mine
{
\t"theme": "dark", // At night
\t"customAgents": [
\t\t/* Not yet */ { "id": "later", "name": "Later" },
\t\t// For work
\t\t{ "id": "good", "name": "Good", "command": "good", },
\t], // The end
}
`

test('takes comments and trailing commas, and a save changes only what the user changed', async () => {
  edit(typed)
  const { settings: file } = open()
  expect(file.value).toEqual({ ...defaults, theme: 'dark', customAgents: [good] })
  await file.set({ ...file.value, theme: 'light', language: 'zh', customAgents: [{ ...good, name: 'Better' }] })
  const changed = typed
    .replace('dark', 'light')
    .replace('Good', 'Better')
    .replace('end\n', 'end\n\t"language": "zh",\n')
  expect(read('settings.json')).toBe(changed)
  await file.set({ ...file.value, customAgents: [] })
  expect(read('settings.json')).toBe(changed.replace(/.*Better.*\n/, ''))
})

const agents = (...list) => `{ "customAgents": [\n${list.map((agent) => JSON.stringify(agent)).join(',\n')}\n] }`
const onlyGood = { customAgents: [good] }

test.each([
  ['a wrong value', '{ "language": "zh",\r\n"theme": "blue" }', { language: 'zh' }, '2', '“theme”'],
  ['a misspelt name', '{ "them": "dark", "language": "zh" }', { language: 'zh' }, '1', '“them”'],
  ['an agent without a command', agents(good, { id: 'bad', name: 'Bad' }), onlyGood, '3', '“Bad”'],
  ['a misspelt name in an agent', agents({ ...good, arg: [] }), onlyGood, '2', '“customAgents.0.arg”'],
  ['an id that is built in', agents({ ...good, id: 'codex', name: 'Mine' }, good), onlyGood, '2', '“Mine”'],
  ['an id twice', agents({ id: 'good' }, good, { ...good, name: 'Twin' }), onlyGood, '2, 4', '“good”, “Twin”'],
])('names %s with its line, uses the rest, and leaves the file', async (_, text, kept, line, names) => {
  edit(text)
  const data = open()
  await data.flush()
  expect(data.settings.value).toEqual({ ...defaults, ...kept })
  expect(problems).toMatchObject([{ key: 'desktop.storage.dropped', values: { line, names } }])
  expect([fs.readdirSync(folder), read('settings.json')]).toEqual([['settings.json'], text])
})

test.each([
  ['a missing comma', '{\n"theme": "dark"\n"editor": "vi" }', { key: 'desktop.storage.syntax', values: { line: '3' } }],
  ['no object', '\n[1]', { key: 'desktop.storage.syntax', values: { line: '2' } }],
  ['another encoding', Buffer.from('{ "editor": "é" }', 'latin1'), { key: 'desktop.storage.encoding' }],
  ['a later format', '{ "version": 2 }', { key: 'desktop.storage.version' }],
])('a change waits for a file with %s to be mended, and then joins it', async (_, content, problem) => {
  edit(content)
  const { settings: file } = open()
  const added = { ...good, id: 'added' }
  await expect(file.set({ ...file.value, language: 'zh', customAgents: [added] })).rejects.toThrow('storage.waiting')
  await file.reload()
  expect(problems).toMatchObject([problem])
  expect(fs.readdirSync(folder)).toEqual(['settings.json'])
  expect(fs.readFileSync(join(folder, 'settings.json'))).toEqual(Buffer.from(content))

  edit(JSON.stringify({ theme: 'dark', ...onlyGood }))
  await file.reload()
  const both = { ...defaults, theme: 'dark', language: 'zh', customAgents: [good, added] }
  expect([file.value, open().settings.value]).toEqual([both, both])
})

test('follows edits while it runs, but for a half-made one, and a save keeps an edit that it has not seen', async () => {
  edit(agents(good))
  const { settings: file } = open()
  for (const text of ['{ "theme": "lig', agents({ ...good, command: '' })]) {
    edit(text)
    await file.reload()
    expect(file.value.customAgents).toEqual([good])
  }
  edit('{ "theme": "dark" }')
  await file.set({ ...file.value, language: 'zh' })
  await file.reload()
  expect(file.value).toEqual({ ...defaults, theme: 'dark', language: 'zh' })
})

test.each(['{ "draft": { "text": "half', '{ "draft": { "text": 7 } }'])(
  'a damaged draft holds up no new one, and is kept beside it: %s',
  async (text) => {
    await open().draft('any:1').set(draft('first'))
    const name = join('drafts', fs.readdirSync(join(folder, 'drafts'))[0])
    fs.writeFileSync(join(folder, name), text)
    const file = open().draft('any:1')
    await file.flush()
    expect(read(name)).toBe(text)
    await file.set(draft('second'))
    expect(open().draft('any:1').value).toEqual(draft('second'))
    expect(read(join('drafts', problems.at(-1).values.aside))).toBe(text)
  },
)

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
