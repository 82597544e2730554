/** Undo on the disks of macOS and Windows. A hard link stands in for a name that differs only in case. */
import { afterEach, expect, test, vi } from 'vitest'
import { createProject } from '../../../../e2e/support/snapshots'
import { openRepository } from '../git/repository'
import { diffWorkingTree } from '../git/working-tree'
import { ignoresCase } from './letter-case'

vi.mock('./letter-case', { spy: true })
// Git is found as on this system, whichever the test passes for.
vi.mock('../../commands', async (original) => {
  const real = await original<typeof import('../../commands')>()
  const { platform } = process
  return { ...real, resolveCommand: (command, env) => real.resolveCommand(command, env, platform) }
})
afterEach(() => void vi.restoreAllMocks())

test('a disk that tells case apart is known as one, also where it has both names', async () => {
  const project = createProject({ git: false })
  project.write('a', '')
  expect(await ignoresCase(project.root)).toBe(false)
  project.shell('ln a A')
  expect(await ignoresCase(project.root)).toBe(false)
})

test.each([true, false])('a name that only changed case is no new file (git: %s)', async (git) => {
  vi.mocked(ignoresCase).mockResolvedValueOnce(true)
  const project = createProject({ git })
  project.write('Button', 'kept')
  const rejoin = project.start()
  const { plan } = await rejoin.undo(await rejoin.turn('ln Button button; echo new > other'))
  expect(plan.files).toMatchObject([{ path: 'other', action: 'delete' }])
})

test('reverting a rename that only changed case keeps the file', async () => {
  const project = createProject()
  project.shell('seq 9 > Button; git add -A; git commit -qm first; git mv Button button')
  const before = project.files()
  const repository = await openRepository({ cwd: project.root, env: project.box.env }, true)
  const { files } = await diffWorkingTree(repository, repository.head)
  project.shell('ln button Button')
  await project.start().call('undo.revert', { scope: { kind: 'uncommitted' }, file: files[0].change })
  expect(project.files().button).toBe(before.button)
})

test('on Windows, a script that git has as executable is undone like any file', async () => {
  const project = createProject()
  project.shell('echo old > run; git config core.fileMode false; git add --chmod=+x run; git commit -qm first')
  // Git reads a file again that is as young as the index.
  project.shell('touch -t 202001010000 run; git status')
  vi.spyOn(process, 'platform', 'get').mockReturnValue('win32')
  const rejoin = project.start()
  await rejoin.undo(await rejoin.turn('echo newer > run'))
  expect(project.files().run).toBe('644 old\n')
})
