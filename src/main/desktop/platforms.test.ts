/** What differs between Linux, macOS and Windows, as far as it can be checked on any one of them. */
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { shortcuts } from '../../shared/commands'
import { translator } from '../../shared/locales'
import { writeAutostart, writeLauncher } from './desktop-entry'
import { linkArgument } from './launch-arguments'
import { menuBar } from './menu-bar'
import { placeWindow } from './placement'

test.each([
  [
    ['C:\\Program Files\\Rejoin.exe', '--allow-file-access-from-files', '--', 'rejoin://session/a/'],
    false,
    'rejoin://session/a/',
  ],
  [['/opt/Rejoin/rejoin', 'abc'], false, 'abc'],
  [['electron', '--no-sandbox', '/app', 'abc'], true, 'abc'],
  [['electron', '.'], true, undefined],
  [['Rejoin', '-psn_0_1', '--hidden'], false, undefined],
])('finds the link in %j', (argv, namesApp, link) => {
  expect(linkArgument(argv, namesApp)).toBe(link)
})

test.each(['linux', 'darwin', 'win32'])('the %s menu bar has every command once, in Chinese', (platform) => {
  const ran = []
  const menus = menuBar(platform, translator('zh'), { run: (id) => ran.push(id), zoom() {} })
  const items = menus.flatMap(({ submenu }) => submenu).filter(({ type }) => type !== 'separator')
  const commands = items.filter(({ id }) => id in shortcuts)
  for (const item of commands) item.click()
  expect(new Set(ran)).toEqual(new Set(Object.keys(shortcuts)))
  expect(ran).toHaveLength(new Set(ran).size)
  expect(commands.filter((item) => item.registerAccelerator !== false)).toEqual([])
  expect(items.filter(({ label }) => !/\p{sc=Han}/u.test(label))).toEqual([])
  expect(items.filter(({ role }) => role === 'quit')).toHaveLength(1)
  expect(menus[0].label).toBe(platform === 'darwin' ? 'Rejoin' : '文件')
})

test('puts the window back, unless its screen is gone', () => {
  const laptop = { x: 0, y: 25, width: 1200, height: 775 }
  const monitor = { x: 1200, y: 0, width: 2560, height: 1440 }
  const saved = { x: 1500, y: 100, width: 1600, height: 700 }
  expect(placeWindow(saved, [laptop, monitor])).toEqual(saved)
  expect(placeWindow(saved, [laptop])).toEqual({ width: 1200, height: 700 })
  expect(placeWindow(undefined, [monitor])).toEqual({ width: 1280, height: 840 })
})

test('writes desktop entries whose command survives spaces and special characters', async () => {
  const home = mkdtempSync(join(tmpdir(), 'rejoin-'))
  onTestFinished(() => rmSync(home, { recursive: true }))
  const env = { HOME: home, PATH: home }
  const command = ['/opt/我的 apps/100% "$x"', '/app']
  const exec = String.raw`Exec="/opt/我的 apps/100%% \\"\\$x\\"" /app`
  await writeLauncher(command, import.meta.filename, env)
  const launcher = readFileSync(join(home, '.local/share/applications/rejoin.desktop'), 'utf8')
  expect(launcher.split('\n')).toEqual(expect.arrayContaining([`${exec} %u`, 'MimeType=x-scheme-handler/rejoin;']))

  const autostart = join(home, '.config/autostart/rejoin.desktop')
  await writeAutostart(command, true, env)
  expect(readFileSync(autostart, 'utf8')).toContain(`${exec} --hidden\n`)
  await writeAutostart(command, false, env)
  expect(existsSync(autostart)).toBe(false)
})
