/** After random changes, the view has to say what git says, and a commit has to hold exactly what was chosen. */
import {
  chmodSync,
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { startReview } from '../../../../e2e/support/review'
import { hunkRows } from '../../../renderer/review/rows'
import { parseHunks } from '../../../shared/git'
import { fromRecords, toBytes } from '../git/bytes'

const fuzz = { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 8) }

const names = [
  'a.txt',
  'src/b c.js',
  'src/deep/é中.md',
  '-x',
  ':(top)*',
  'q"\\\t',
  'new\nline',
  'x b/x',
  'cut/a.txt',
  'cut',
]
// Only Linux takes a name that is not UTF-8.
const name = fc.constantFrom(...names, ...(process.platform === 'linux' ? ['latin-\udce9'] : []))
const line = fc.oneof(
  fc.nat(99).map((number) => `the line with the number ${number}`),
  fc.constantFrom('', '+', '-- a', '@@ -1 +1 @@', 'diff --git a/x b/x', '\\ No newline', 'caf\udce9 😀', 'a\rb'),
)
const text = fc
  .tuple(fc.array(line, { maxLength: 60, size: 'max' }), fc.constantFrom('\n', '\n', '\r\n'), fc.boolean())
  .map(([lines, end, isClosed]) => lines.join(end) + (isClosed ? end : ''))
const change = fc.oneof(
  fc.record({ name, write: fc.oneof(text, text, fc.constantFrom('', '\0binary', '\0other')) }),
  {
    weight: 4,
    arbitrary: fc.record({ name, at: fc.nat(60), cut: fc.nat(3), insert: fc.array(line, { maxLength: 3 }) }),
  },
  fc.record({ name, moveTo: name }),
  fc.record({ name, linkTo: fc.constantFrom('a.txt', 'nowhere') }),
  fc.record({ name, act: fc.constantFrom('remove', 'chmod', 'stage') }),
)
const scene = fc.record({
  first: fc.array(fc.record({ name, write: text }), { minLength: 8 }),
  later: fc.array(change, { minLength: 3, maxLength: 24 }),
  autocrlf: fc.constantFrom('false', 'input'),
  chosen: fc.subarray(names, { minLength: 3 }),
})

function apply({ root, git }, step) {
  const place = (path) => toBytes(join(root, path))
  const file = place(step.name)
  const clear = (path) => {
    rmSync(place(path), { recursive: true, force: true })
    mkdirSync(place(dirname(path)), { recursive: true })
    return place(path)
  }
  try {
    if ('write' in step) writeFileSync(clear(step.name), toBytes(step.write))
    else if (step.insert) {
      const lines = readFileSync(file, 'latin1').split('\n')
      const inserted = step.insert.map((one) => toBytes(one).toString('latin1'))
      writeFileSync(file, lines.toSpliced(step.at, step.cut, ...inserted).join('\n'), 'latin1')
    } else if (step.moveTo) renameSync(file, clear(step.moveTo))
    else if (step.linkTo) symlinkSync(step.linkTo, clear(step.name))
    else if (step.act === 'remove') clear(step.name)
    else if (step.act === 'chmod') chmodSync(file, 0o755)
    else git('add', '--all')
  } catch (error) {
    // A step can name a file that is not there.
    if (!error.code) throw error
  }
}

/** One side of a file, as the rows have it once all of its context is shown. */
function drawn(rows, side) {
  const lines = rows.flatMap((row) => row[side] ?? [])
  expect(lines.map((one) => one[`${side}Number`])).toEqual(lines.map((_, index) => index + 1))
  return toBytes(lines.map((one) => one.text + (one.noNewline ? '' : '\n')).join('')).toString('latin1')
}

test('the view and a commit agree with git', () =>
  fc.assert(
    fc.asyncProperty(scene, async ({ first, later, autocrlf, chosen }) => {
      const review = startReview()
      const { root, box, bytes, git, call } = review
      for (const step of first) apply(review, step)
      review.commit()
      git('config', 'core.autocrlf', autocrlf)
      // Git takes a file's time and size for its contents, so with new settings it has to read them again.
      git('read-tree', 'HEAD')
      for (const step of later) apply(review, step)
      const stored = () => [
        readFileSync(join(root, '.git/index')),
        readdirSync(join(root, '.git'), { recursive: true }),
      ]
      const before = stored()
      const { id, files } = await review.changes()
      expect(stored()).toEqual(before)

      const copy = join(box.home, 'judge')
      cpSync(join(root, '.git'), copy, { recursive: true })
      const judge = (...args) => bytes([`--git-dir=${copy}`, '--work-tree=.', ...args])
      judge('add', '--all')
      const raw = fromRecords(judge('diff', '--cached', '--raw', '--no-abbrev', '-z', '-M'))
      const counts = fromRecords(judge('diff', '--cached', '-M', '--numstat', '-z')).flatMap(
        (record) => /^[\d-]+\t[\d-]+\t/.exec(record) ?? [],
      )
      const expected = []
      while (raw.length > 0) {
        const record = raw.shift()
        const paths = raw.splice(0, / R\d+$/.test(record) ? 2 : 1)
        expected.push([record.replace(/ \w+$/, ''), ...paths, counts.shift()].join('|'))
      }
      const none = { mode: '000000', id: '0'.repeat(40) }
      const seen = files.map(({ before: old = none, after = none, kind, path, binary, added, removed }) =>
        [
          `:${old.mode} ${after.mode} ${old.id} ${after.id}`,
          ...(kind === 'renamed' ? [old.path] : []),
          path,
          binary ? '-\t-\t' : `${added}\t${removed}\t`,
        ].join('|'),
      )
      expect(new Set(seen)).toEqual(new Set(expected))

      for (const file of files.filter(({ binary, patch }) => patch && !binary)) {
        const blob = (side) => (side ? judge('cat-file', 'blob', side.id).toString('latin1') : '')
        const oldText = (await call('review.oldText', { comparison: id, version: file.version })) ?? ''
        const oldLines = oldText.replace(/\n$/, '').split('\n')
        const rows = hunkRows(
          file,
          { hunks: parseHunks(file.patch), oldLines, revealed: [{ from: 1, to: Infinity }] },
          'split',
        )
        // Of unchanged lines at the end, no hunk says whether the last has a newline.
        const isOpenEnded = !oldText.endsWith('\n') && !file.patch.includes('\n\\') && oldText !== ''
        const whole = (side) => blob(side) + (isOpenEnded ? '\n' : '')
        expect([drawn(rows, 'old'), drawn(rows, 'new')]).toEqual([whole(file.before), whole(file.after)])
      }

      // A file and the folder of its name go together.
      const isCut = (path = '') => path.startsWith('cut')
      const picked = files.filter(({ path, before: old }) => chosen.includes(path) || isCut(path) || isCut(old?.path))
      if (picked.length === 0) return
      const tree = () =>
        new Set(
          fromRecords(bytes(['ls-tree', '-r', '-z', 'HEAD'])).map((entry) => entry.replace(/ blob (\w+)\t/, ' $1 ')),
        )
      const wanted = tree()
      for (const { before: old } of picked) if (old) wanted.delete(`${old.mode} ${old.id} ${old.path}`)
      for (const { after } of picked) if (after) wanted.add(`${after.mode} ${after.id} ${after.path}`)
      await call('review.commit', { versions: picked.map(({ version }) => version), message: 'Some' })
      expect(tree()).toEqual(wanted)
    }),
    fuzz,
  ))
