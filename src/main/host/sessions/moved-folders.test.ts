import { expect, test } from 'vitest'
import { afterMoves } from '../../../shared/inspector/paths'
import { localRef } from '../../../shared/session'
import { foldersFile, MovedFolders } from './moved-folders'

function machine(moved, ...folders) {
  const disk = new Set(folders)
  let stored = foldersFile.parse({ moved })
  const open = () =>
    new MovedFolders(
      stored,
      async (value) => void (stored = value),
      (path) => disk.has(path),
    )
  let current = open()
  const place = (id, cwd, attachedIn) =>
    current.place({ ...localRef('any', id), cwd, folderMissing: !disk.has(cwd) }, attachedIn)
  return {
    disk,
    place,
    moved: () => current,
    where(...session) {
      const { cwd, folderMissing } = place(...session)
      return folderMissing ? `${cwd} is gone` : cwd
    },
    async restart() {
      await Promise.resolve()
      current = open()
    },
  }
}

test('a subfolder goes with its parent, and a namesake does not', () => {
  const { where } = machine({ '/old': '/new' }, '/new', '/new/web', '/newer')
  expect([where('1', '/old/web'), where('2', '/older')]).toEqual(['/new/web', '/older is gone'])
  expect(where('3', '/old/deleted')).toBe('/new/deleted is gone')
})

test('follows one move after another, the most specific first, and ends in a circle', () => {
  expect(machine({ '/b': '/c', '/a': '/b' }, '/c').where('1', '/a')).toBe('/c')
  expect(machine({ '/a': '/b', '/a/web': '/site' }, '/b/web', '/site').where('1', '/a/web')).toBe('/site')
  expect(machine({ '/a': '/b', '/b': '/a' }).where('1', '/a')).toBe('/a is gone')
})

test('when the old name is used again, old and new sessions each keep their own folder', async () => {
  const { where, disk, restart, moved } = machine({ '/a': '/b' }, '/b')
  expect(where('old', '/a')).toBe('/b')
  disk.add('/a')
  await restart()
  expect([where('old', '/a'), where('new', '/a'), where('fork', '/a', '/b')]).toEqual(['/b', '/a', '/b'])
  disk.delete('/a')
  await restart()
  expect([where('new', '/a'), where('fork', '/a')]).toEqual(['/a is gone', '/b'])
  disk.add('/c')
  await moved().locate('/a', '/c')
  expect([where('old', '/a'), where('new', '/a')]).toEqual(['/b', '/c'])
})

test('a folder that moves again, or back, is followed with the paths of each of its places', async () => {
  const { where, place, disk, moved } = machine({ '/a': '/b' }, '/b')
  where('1', '/a')
  disk.delete('/b')
  expect(where('1', '/a')).toBe('/b is gone')
  disk.add('/a')
  await moved().locate('/b', '/a')
  const { cwd, moves } = place('1', '/a')
  expect([cwd, afterMoves('/a/x', moves), afterMoves('/b/x', moves)]).toEqual(['/a', '/a/x', '/a/x'])
})

test('a pick is corrected or undone, but for a log that was repaired', async () => {
  const { where, place, restart, moved } = machine({ '/a': '/wrong' }, '/wrong', '/right')
  where('1', '/a')
  moved().noteRepair({ agent: 'any', from: '/a', to: '/wrong', sessions: [{ id: 'repaired', from: '/a' }] })
  await moved().correct('/a', '/wrong', '/right')
  expect([where('1', '/a', '/wrong'), where('native', '/wrong'), where('repaired', '/wrong')]).toEqual([
    '/right',
    '/wrong',
    '/wrong',
  ])
  expect(afterMoves('/a/x', place('repaired', '/wrong').moves)).toBe('/wrong/x')
  // A turn in the wrong folder can leave that in the log.
  expect(where('1', '/wrong')).toBe('/right')
  await moved().correct('/a', '/right', undefined)
  await restart()
  for (const logged of ['/a', '/wrong', '/right']) expect(where('1', logged, '/right')).toBe('/a is gone')
})

test.each([
  ['c:/Old/src/a.ts', 'C:\\old', 'D:\\new', 'D:\\new/src/a.ts'],
  ['C:\\old\\src\\a.ts', 'C:\\old', '/new', '/new/src/a.ts'],
  ['/a/inner/x', '/a', '/a/inner', '/a/inner/x'],
  ['/Old/x', '/old', '/new', '/Old/x'],
])('%s, once %s went to %s, is %s', (path, from, to, expected) => {
  expect(afterMoves(path, [{ from, to }])).toBe(expected)
})
