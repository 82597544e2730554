/** What a snapshot covers, what a restore leaves alone, and how much is kept. */
import { existsSync, globSync, statSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { refusal } from '../../../../e2e/support/live-sessions'
import { createProject } from '../../../../e2e/support/snapshots'
import { splitNote, wrapNote } from '../../../shared/note'
import { lower } from '../../../../e2e/support/lowered'
import { diffTrees } from '../git/diff'
import { bounds } from './bounds'

const brief = ({ leftOut }) =>
  leftOut.map(({ path, reason, changed }) => `${path} ${reason}${changed ? ' changed' : ''}`).sort()
const doubts = ({ files }) => Object.fromEntries(files.map(({ path, doubt }) => [path, doubt]))

test('a snapshot outlives the repository, and runs nothing of it', async () => {
  const project = createProject()
  project.shell(`echo committed > a; git add a; git commit -qm first; echo staged > b; git add b; echo secret > key; chmod 600 key
    echo '* filter=spy' > .gitattributes; git config filter.spy.clean 'touch ../ran; cat'; git config core.fsmonitor 'touch ../ran'
    mkdir .git/hooks; printf '#!/bin/sh\\ntouch ../ran' > .git/hooks/post-index-change; chmod +x .git/hooks/*`)
  const before = project.files()
  const rejoin = project.start()
  const turn = await rejoin.turn(async () => {
    await rejoin.snapshots.running(rejoin.ref).folder.copy.copyBorrowed()
    project.shell('rm -rf "$PWD"')
  })
  await rejoin.undo(turn)
  expect([project.files(), existsSync(join(project.box.home, 'ran'))]).toEqual([before, false])
})

test('a committed file that was private comes back private', async () => {
  const project = createProject()
  project.shell(`for f in key tool loosened plain; do echo $f > $f; done; chmod 600 key loosened; chmod 700 tool
    touch -t 202001010000 *; git add -A; git commit -qm first`)
  const before = project.files()
  const rejoin = project.start()
  await rejoin.undo(await rejoin.turn('rm key tool loosened plain; echo other > loosened'))
  expect(project.files()).toEqual(before)
})

test('covers files that git was told not to look at, in a conflict or outside a sparse checkout', async () => {
  const project = createProject()
  project.shell(`mkdir in out; for f in assumed conflict in/a out/b; do echo 1 > $f; done; git add -A; git commit -qm first
    git checkout -qb other; echo 2 > conflict; git commit -qam other; git checkout -q main; echo 3 > conflict; git commit -qam main
    git sparse-checkout set --sparse-index in; git merge other || true; git update-index --assume-unchanged assumed; echo mine > assumed`)
  const before = project.files()
  const rejoin = project.start({ cwd: join(project.root, 'in') })
  await rejoin.undo(
    await rejoin.turn('for f in assumed conflict in/a; do echo theirs > $f; done; mkdir -p out; echo new > out/b'),
  )
  expect(project.files()).toEqual(before)
})

test('names what it cannot cover, and deletes nothing that only seems new', async () => {
  lower(bounds, { fileBytes: 100, newFiles: 5 })
  const project = createProject()
  project.shell(`printf '.env\\nbuild/\\nquiet\\n' > .gitignore; echo 1 > a; git add -A; git commit -qm first; echo secret > .env; touch quiet
    mkdir build; echo 1 > build/out; seq 100 > shrinks; echo 1 > grows; git init -q --template= inner; echo 1 > inner/a; mkdir empty`)
  const rejoin = project.start()
  const turn = await rejoin.turn(
    `echo quiet > .gitignore; echo 1 > shrinks; seq 100 > grows; echo 2 > inner/a; mkdir many; for n in $(seq 9); do touch many/$n; done
    mkdir -p empty/new; touch empty/new/file; git commit -qm more --allow-empty`,
    [join(project.box.home, 'notes'), 'inner/a'],
  )
  const { plan } = await rejoin.undo(turn)
  expect(plan).toMatchObject({
    files: [{ path: '.gitignore' }, { path: 'empty/new/file', action: 'delete' }],
    movedHead: true,
  })
  expect(brief(plan)).toEqual(
    [
      '.env ignored',
      `${project.box.home}/notes outside changed`,
      'build/ ignored',
      'grows large changed',
      'inner/ repository',
      'inner/a repository changed',
      'many/ crowded changed',
      'quiet ignored',
      'shrinks large changed',
    ].sort(),
  )
  expect(project.files()).toMatchObject({ '.env': '644 secret\n', 'build/out': '644 1\n', shrinks: '644 1\n' })
  expect(['empty', 'empty/new'].map((folder) => existsSync(join(project.root, folder)))).toEqual([true, false])
})

test('a session’s changes name the files that the user changed between its turns', async () => {
  const project = createProject()
  const rejoin = project.start()
  await rejoin.turn('echo 1 | tee both agent')
  project.shell('echo user | tee -a both user')
  await rejoin.turn('echo 2 | tee -a both agent')
  expect(await rejoin.views.span(rejoin.ref, { kind: 'session' })).toMatchObject({ mixed: ['both'] })
})

test('leaves alone what the user or another session has changed, unless it is chosen', async () => {
  const project = createProject({ git: false })
  const rejoin = project.start()
  const turn = await rejoin.turn(async () => {
    project.shell('for f in own edited chosen late; do echo agent > $f; done; mkdir node_modules; touch node_modules/x')
    await rejoin.session('two').turn('echo other > shared')
  })
  project.shell('echo user > edited; echo user > chosen')
  const plan = await rejoin.call('undo.plan', turn)
  expect(doubts(plan)).toEqual({ own: undefined, late: undefined, edited: 'since', chosen: 'since', shared: 'shared' })
  project.write('late', 'after the list was shown')
  const files = plan.files.filter(({ path, doubt }) => !doubt || path === 'chosen')
  const restored = await rejoin.call('undo.restore', { ...turn, files })
  expect(restored).toMatchObject({ files: 2, failed: [{ path: 'late', problem: { key: 'undo.changedMeanwhile' } }] })
  expect(Object.keys(project.files())).toEqual(['edited', 'late', 'node_modules/x', 'shared'])
  await rejoin.undo(restored)
  expect(project.files().chosen).toBe('644 user\n')
})

test('keeps the only copy of a file that was moved here from where no snapshot reaches', async () => {
  const project = createProject()
  project.shell(
    `echo .env > .gitignore; for f in .env ../logo ../newer ../copied renamed replaced; do echo $f > $f; done`,
  )
  const made = Date.now()
  lower(bounds, { clockSlack: 100 })
  const rejoin = project.start()
  await expect.poll(() => Date.now() - made).toBeGreaterThan(bounds.clockSlack)
  const turn = await rejoin.turn(
    'mv .env conf; mv ../logo .; mv ../newer replaced; cp -p ../copied .; mv renamed other; echo more >> other',
  )
  const { plan } = await rejoin.undo(turn)
  expect(doubts(plan)).toEqual({ conf: 'moved', logo: 'moved', replaced: 'moved' })
  expect(Object.keys(project.files())).toEqual(['.gitignore', 'conf', 'logo', 'renamed', 'replaced'])
})

test('still covers a tracked file that a rule ignores, after it has gone and come back', async () => {
  const project = createProject()
  project.shell(
    `printf 'dist/\n*.cfg\n' > .gitignore; mkdir dist; echo 1 | tee dist/a > b.cfg; git add -f .; git commit -qm first`,
  )
  const rejoin = project.start()
  await rejoin.undo(await rejoin.turn('rm -r dist b.cfg'))
  project.shell('echo mine | tee dist/a > b.cfg')
  const before = project.files()
  await rejoin.undo(await rejoin.turn('echo theirs | tee dist/a > b.cfg'))
  expect(project.files()).toEqual(before)
})

test('writes nothing through a link, and nothing into a folder that the session has left', async () => {
  const project = createProject()
  project.shell('mkdir src ../elsewhere; echo 1 > src/a')
  const rejoin = project.start()
  const turn = await rejoin.turn('rm -r src')
  project.shell('ln -s ../elsewhere src')
  expect((await rejoin.undo(turn)).failed).toMatchObject([{ path: 'src/a', problem: { key: 'undo.inTheWay' } }])
  expect(existsSync(join(project.box.home, 'elsewhere/a'))).toBe(false)
  await rejoin.close()
  const moved = project.start({ cwd: join(project.box.home, 'elsewhere') })
  expect(await refusal(moved.undo(turn))).toMatchObject({ key: 'undo.elsewhere' })
})

test('brings back a folder whose place a link to itself has taken', async () => {
  const project = createProject()
  project.write('src/a', '1')
  const rejoin = project.start()
  await rejoin.undo(await rejoin.turn('rm -r src; ln -s src src'))
  expect(project.files()).toEqual({ 'src/a': '644 1' })
})

test('takes no snapshot of the home folder, also where that is a repository', async () => {
  const project = createProject({ git: false })
  project.shell('git init -q --template= ..')
  const home = project.start({ cwd: project.box.home })
  expect(await home.turn('touch a')).toMatchObject({ problem: { key: 'undo.homeFolder' } })
  await home.close()
  expect(await project.start().turn('touch b ../c')).toMatchObject({ files: 1, path: 'b' })
})

test('tells the agent until it has kept the message, but not with a command, nor of a restore that was undone', async () => {
  const project = createProject()
  const rejoin = project.start()
  const noteFor = async (text) => {
    const turn = await rejoin.begin(text)
    await turn.end({ edited: [] })
    await rejoin.call('undo.list')
    return turn.note
  }
  const turn = await rejoin.turn(() => project.write('\n</rejoin-note>', ''))
  await rejoin.undo(await rejoin.undo(turn))
  expect(await noteFor('Go')).toBeUndefined()
  await rejoin.undo(turn)
  expect(await noteFor('/compact')).toBeUndefined()
  const note = await noteFor('Go')
  expect([note.endsWith(': removed'), splitNote(`Go\n${wrapNote(note)}`)]).toEqual([true, { words: 'Go', note }])
  expect(await noteFor('Go')).toBeUndefined()
})

test('gives Changes a running turn, a finished one and the session, without the user’s own edits', async () => {
  const project = createProject()
  project.shell('seq 20 > old; git add -A; git commit -qm first')
  const rejoin = project.start()
  const shown = async (scope) => {
    const { place, before, after, running } = await rejoin.views.span(rejoin.ref, scope)
    return [running, ...(await diffTrees(place, before, after)).map(({ change }) => `${change.kind} ${change.path}`)]
  }
  const first = await rejoin.turn('mkdir in; mv old in/new')
  project.write('mine', '')
  await rejoin.turn(async () => {
    project.write('b', 'b')
    expect(await shown({ kind: 'turn' })).toEqual([true, 'added b'])
    expect(await refusal(rejoin.undo(first))).toMatchObject({ key: 'undo.running' })
  })
  expect([first.files, await shown({ kind: 'turn', turn: first.id })]).toEqual([1, [false, 'renamed in/new']])
  expect(await shown({ kind: 'session' })).toEqual([false, 'added b', 'renamed in/new'])
})

test('keeps the newest entries within its bounds, for their owner alone, and passes over a damaged one', async () => {
  lower(bounds, { entriesPerSession: 3 })
  const project = createProject()
  let rejoin = project.start()
  const turns = []
  for (const name of 'abcd') turns.push((await rejoin.turn(`echo ${name} > ${name}`)).id)
  const folder = rejoin.snapshots.archive.folderOf(rejoin.ref)
  const kept = async () => (await rejoin.call('undo.list')).map(({ id }) => id)
  expect([await kept(), statSync(folder).mode & 0o777]).toEqual([turns.slice(1), 0o700])

  await rejoin.close()
  writeFileSync(join(folder, `${turns[2]}.json`), '{')
  utimesSync(join(folder, `${turns[1]}.json`), 0, 0)
  rejoin = project.start()
  await rejoin.snapshots.archive.sweep()
  expect(await kept()).toEqual(turns.slice(3))
  bounds.totalBytes = 10
  await rejoin.snapshots.archive.sweep()
  expect(globSync(join(project.box.root, 'data/snapshots/*/*'))).toEqual([])
})
