/** A restore gives back every byte, whatever git's settings, and wherever Rejoin is killed. */
import { chmodSync, lstatSync, readdirSync, renameSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { createProject, filesIn } from '../../../../e2e/support/snapshots'
import { toBytes } from '../git/bytes'

/** Once `left` changes to the disk have been made, the next never ends, as in a process that was killed. */
const life = vi.hoisted(() => ({ left: Infinity, onDeath: () => {} }))

vi.mock('node:fs/promises', async (original) => {
  const fs = await original()
  const mortal = (name) => [
    name,
    (...args) => {
      if (life.left-- > 0) return fs[name](...args)
      life.onDeath()
      return new Promise(() => {})
    },
  ]
  const isOfRestore = ([name, call]) => [
    name,
    (...args) => (/\/work\/[^/]+\/(?!restore)/.test(String(args[0])) ? fs[name](...args) : call(...args)),
  ]
  const changing = ['writeFile', 'rename', 'unlink', 'symlink', 'chmod', 'rmdir']
  return { ...fs, ...Object.fromEntries(changing.map(mortal).map(isOfRestore)) }
})

const seed = Number(process.env.FUZZ_SEED ?? 1)
const runs = Number(process.env.FUZZ_RUNS ?? 6)

const names = ['a', 'b.txt', 'c.rot', 'with space', 'new\nline', '"q"*', '-dash', '\udcff\udcfe', '汉字', ':(top)']
const contents = ['', 'one\n', 'two\n', 'crlf\r\nlines\r\n', 'mixed\r\nends\n', 'no end', '\0\xff\xfe', '$Id$\n']
const settings = [
  'true',
  'git config core.autocrlf true; git config core.safecrlf false',
  `git config filter.rot.clean 'tr a-z n-za-m'; printf '* text=auto ident\\n*.rot filter=rot\\n' > .gitattributes`,
  'git config core.splitIndex true; git config core.untrackedCache true; git config index.version 4',
  'rm -rf .git; git init -q --template= --object-format=sha256',
  undefined,
]

function changer(project, start) {
  let state = start * 7919
  const below = (count) => Math.floor(((state = (state * 48_271) % 2_147_483_647) / 2_147_483_647) * count)
  const pick = (list) => list[below(list.length)]
  const at = (path) => toBytes(join(project.root, path))
  /** A path with nothing in its way. */
  function freePath() {
    const parts = Array.from({ length: 1 + below(3) }, () => pick(names))
    for (let depth = 1; depth <= parts.length; depth++) {
      const path = at(parts.slice(0, depth).join('/'))
      const stats = lstatSync(path, { throwIfNoEntry: false })
      if (stats && (depth === parts.length || !stats.isDirectory())) remove(parts.slice(0, depth).join('/'))
    }
    project.write(parts.join('/'), '')
    rmSync(at(parts.join('/')))
    return parts.join('/')
  }
  function remove(path) {
    renameSync(at(path), join(project.box.root, `removed-${start}-${below(1e9)}`))
  }
  const existing = (kind = /./) =>
    pick(Object.entries(project.files()).filter(([path, file]) => path[0] !== '.' && kind.test(file)))?.[0]
  const moves = [
    () => project.write(freePath(), pick(contents)),
    () => project.write(freePath(), pick(contents), 0o755),
    () => symlinkSync(toBytes(pick([...names, '..', '/nowhere'])), at(freePath())),
    (path = existing(/^\d/)) => path && project.write(path, pick(contents)),
    (path = existing(/^\d/)) => path && chmodSync(at(path), pick([0o644, 0o755])),
    (path = existing()) => path && remove(path),
  ]
  return (count) => {
    for (let made = 0; made < count; made++) pick(moves)()
  }
}

test.each(Array.from({ length: runs }, (_, run) => seed * 1000 + run))(
  'random turns are undone byte for byte (%i)',
  async (run) => {
    const setting = settings[run % settings.length]
    const project = createProject({ git: setting !== undefined })
    const change = changer(project, run)
    change(25)
    if (setting) project.shell(`${setting}; git add -A; git commit --allow-empty -qm first`)
    change(4)
    if (setting) project.shell('git add -A')
    change(4)
    const repository = () => setting && filesIn(join(project.root, '.git'))
    const [first, untouched] = [project.files(), repository()]
    const rejoin = project.start()

    const one = await rejoin.turn(() => change(15))
    const second = project.files()
    const two = await rejoin.turn(() => change(15))
    const third = project.files()

    const undone = await rejoin.undo(two)
    expect([undone.failed, project.files()]).toEqual([[], second])
    await rejoin.undo(undone)
    expect(project.files()).toEqual(third)
    await rejoin.undo(one, { onward: true })
    expect(project.files()).toEqual(first)
    expect(repository()).toEqual(untouched)
  },
)

test(
  'a restore that is killed at any step loses nothing, and can be finished or undone',
  { timeout: 60_000 },
  async () => {
    const project = createProject()
    project.shell('echo old > edited; echo gone > deleted; ln -s edited link; git add -A; git commit -qm first')
    const before = project.files()
    let rejoin = project.start()
    const turn = await rejoin.turn('echo new > edited; rm deleted link; mkdir deleted; echo made > deleted/made')
    const after = project.files()

    for (let step = 0; ; step++) {
      const killed = new Promise((resolve) => (life.onDeath = () => resolve('killed')))
      life.left = step
      const outcome = await Promise.race([killed, rejoin.undo(turn)])
      life.left = Infinity
      if (outcome !== 'killed') return expect([step > 10, project.files()]).toEqual([true, before])
      rejoin.kill()

      rejoin = project.start()
      const cut = (await rejoin.call('undo.list')).at(-1)
      for (const [path, file] of Object.entries(project.files())) expect([before[path], after[path]]).toContain(file)
      expect(readdirSync(join(project.box.root, 'data/snapshots/work'))).toEqual([])
      const finished = step % 2 === 0 && (await rejoin.undo(turn))
      if (finished) expect(project.files()).toEqual(before)
      if (finished?.id) await rejoin.undo(finished)
      if (cut.interrupted) await rejoin.undo(cut)
      expect(project.files()).toEqual(after)
    }
  },
)

test('a turn that Rejoin is killed in can be undone after a restart, file by file', async () => {
  const project = createProject()
  project.write('work', 'not committed')
  const rejoin = project.start()
  await rejoin.begin()
  await rejoin.snapshots.running(rejoin.ref).folder.writeDown()
  project.write('work', 'overwritten')
  rejoin.kill()

  const next = project.start()
  const [turn] = await next.call('undo.list')
  const { plan } = await next.undo(turn, { also: ['work'] })
  expect(plan.files).toMatchObject([{ path: 'work', doubt: 'interrupted' }])
  expect(project.files()).toEqual({ work: '644 not committed' })
})
