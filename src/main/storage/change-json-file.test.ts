import * as fs from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { changeJsonFile } from './change-json-file'

function scratch(content?: string | Buffer) {
  const folder = fs.mkdtempSync(join(tmpdir(), 'rejoin-json-'))
  onTestFinished(() => fs.rmSync(folder, { recursive: true }))
  const path = join(folder, 'settings.json')
  if (content !== undefined) fs.writeFileSync(path, content)
  return { folder, path }
}

const setDays = (path: string) => changeJsonFile(path, (content) => ({ ...content, days: 365 }))

test.each([
  ['{"b":1.0,"days":30,"a":"\\u00e9"}', '{"b":1.0,"days":365,"a":"\\u00e9"}'],
  ['\uFEFF{\r\n\t"z": 1 // Mine\r\n}', '\uFEFF{\r\n\t"z": 1, // Mine\r\n\t"days": 365\r\n}'],
  ['/* 中文 */ {\n    "env": { "days": 1 },\n}\n', '/* 中文 */ {\n    "env": { "days": 1 },\n    "days": 365,\n}\n'],
  ['{"days": 1, "days": 2}', '{"days": 1, "days": 365}'],
  ['', '{\n  "days": 365\n}\n'],
])('changes only the one value in %j', async (before, after) => {
  const { path } = scratch(before)
  await setDays(path)
  expect(fs.readFileSync(path, 'utf8')).toBe(after)
})

test('keeps a link, also one that leads nowhere yet, and the mode of its file', async () => {
  const { folder, path } = scratch()
  const target = join(folder, 'dotfiles/claude.json')
  fs.symlinkSync('dotfiles/claude.json', path)
  await changeJsonFile(path, () => ({ days: 1 }))
  fs.chmodSync(target, 0o664)
  await setDays(path)
  expect(fs.lstatSync(path).isSymbolicLink()).toBe(true)
  expect([fs.statSync(target).mode & 0o777, JSON.parse(fs.readFileSync(target, 'utf8'))]).toEqual([
    0o664,
    { days: 365 },
  ])
  expect(fs.readdirSync(join(folder, 'dotfiles'))).toEqual(['claude.json'])
})

test.each([
  ['{\n"a": 1\n"b": 2}', 'expiry.file.syntax'],
  ['[]', 'expiry.file.syntax'],
  [Buffer.from('\uFEFF{}', 'utf16le'), 'expiry.file.unchanged'],
])('leaves a file alone that it does not understand: %j', async (content, key) => {
  const { path } = scratch(content)
  await expect(setDays(path)).rejects.toMatchObject({ problem: { key } })
  expect(fs.readFileSync(path)).toEqual(Buffer.from(content))
})

test('does not write over what another program saved meanwhile', async () => {
  const { folder, path } = scratch('{}')
  const changing = changeJsonFile(path, () => {
    fs.writeFileSync(path, '{"theirs": 1}')
    return { days: 365 }
  })
  await expect(changing).rejects.toMatchObject({ problem: { key: 'expiry.file.busy' } })
  expect([fs.readdirSync(folder), fs.readFileSync(path, 'utf8')]).toEqual([['settings.json'], '{"theirs": 1}'])
})
