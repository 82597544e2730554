/** Reverting what Changes shows, with git's own diff as the request. */
import { expect, test } from 'vitest'
import { refusal } from '../../../../e2e/support/live-sessions'
import { createProject } from '../../../../e2e/support/snapshots'
import { parseHunks } from '../../../shared/git'
import { diffTrees, hunksOf } from '../git/diff'
import { openRepository } from '../git/repository'
import { diffWorkingTree } from '../git/working-tree'
import { withoutHunk } from './hunk'

const scope = { kind: 'uncommitted' }
const numbered = (end, changed = {}) => Array.from({ length: 30 }, (_, at) => changed[at] ?? `line \xe9${at}`).join(end)

async function uncommitted({ root, box }) {
  const repository = await openRepository({ cwd: root, env: box.env }, true)
  const { files } = await diffWorkingTree(repository, repository.head)
  return files.map((file) => ({ file: file.change, hunks: hunksOf(file) }))
}

test.each(['\n', '\r\n'])('reverts one hunk, then the file, and both are undone (%j)', async (end) => {
  const project = createProject()
  project.write('a', numbered(end))
  project.shell(`git config core.autocrlf ${end !== '\n'}; git add -A; git commit -qm first`)
  const edited = numbered(end, { 2: `two${end}more`, 29: `last${end}` })
  project.write('a', edited)
  const rejoin = project.start()
  const [{ file, hunks }] = await uncommitted(project)

  const first = await rejoin.call('undo.revert', { scope, file, hunk: hunks[1] })
  expect(project.files().a).toBe(`644 ${numbered(end, { 2: `two${end}more` })}`)
  for (const stale of [{ file, hunk: hunks[1] }, { file }])
    expect(await refusal(rejoin.call('undo.revert', { scope, ...stale }))).toEqual({ key: 'undo.stale' })
  const second = await rejoin.call('undo.revert', { scope, ...(await uncommitted(project))[0] })
  expect(project.files().a).toBe(`644 ${numbered(end)}`)
  for (const revert of [second, first]) await rejoin.undo(revert)
  expect(project.files().a).toBe(`644 ${edited}`)
})

test('reverts new, deleted, renamed and filtered files, a mode and a link, and leaves the index alone', async () => {
  const project = createProject()
  project.shell(`git config filter.rot.clean 'tr a-z n-za-m'; git config filter.rot.smudge 'tr a-z n-za-m'; echo '*.rot filter=rot' > .gitattributes
    seq 9 > moved; echo gone > gone; echo plain > a.rot; echo mode > mode; ln -s gone link; git add -A; git commit -qm first`)
  const before = project.files()
  project.shell('git mv moved there; rm gone; echo other > a.rot; chmod +x mode; ln -sf mode link; echo new > new')
  const staged = project.shell('git ls-files --stage')
  const changes = await uncommitted(project)

  const question = { key: 'trust.needed' }
  const untrusted = project.start({ question })
  expect(await refusal(untrusted.call('undo.revert', { scope, ...changes[0] }))).toEqual(question)
  await untrusted.close()
  const rejoin = project.start()
  for (const { file } of changes) await rejoin.call('undo.revert', { scope, file })
  expect([project.files(), project.shell('git ls-files --stage')]).toEqual([before, staged])
  const outside = { before: { ...changes[0].file.before, path: '../outside' } }
  expect(await refusal(rejoin.call('undo.revert', { scope, file: outside }))).toMatchObject({ key: 'undo.notAFile' })
})

test('reverts the hunks of a turn in any order, and its files', async () => {
  const project = createProject({ git: false })
  project.write('a', numbered('\n'))
  project.write('b', 'b')
  const before = project.files()
  const rejoin = project.start()
  await rejoin.turn(() => {
    project.write('a', numbered('\n', { 2: 'two\nmore', 20: 'twenty' }))
    project.write('b', 'other')
  })
  const turn = { kind: 'turn' }
  const span = await rejoin.views.span(rejoin.ref, turn)
  const [a, b] = await diffTrees(span.place, span.before, span.after)
  for (const hunk of hunksOf(a)) await rejoin.call('undo.revert', { scope: turn, file: a.change, hunk })
  await rejoin.call('undo.revert', { scope: turn, file: b.change })
  expect(project.files()).toEqual(before)
})

test.each([
  ['that has moved to two places', 'x\na\nnew\nb\na\nnew\nb\n', '@@ -1,2 +1,3 @@\n a\n+new\n b\n'],
  ['at the end that is reverted already', 'a\nb\n', '@@ -1,2 +1 @@\n a\n-b\n'],
  ['at the start that is reverted already', 'a\nb\n', '@@ -1,2 +1 @@\n-a\n b\n'],
  ['of an emptied file that has been filled', 'b\n', '@@ -1 +0,0 @@\n-a\n'],
])('refuses a hunk %s', (_, text, patch) => {
  expect(withoutHunk(text, parseHunks(patch)[0])).toBeUndefined()
})
