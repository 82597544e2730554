import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, onTestFinished, test } from 'vitest'
import { Ripgrep } from './ripgrep'

/** A group for each text. Null is a file that is gone. Each claims to be large, which spreads them over several runs. */
function groupsOf(texts, nameLength = 1) {
  const folder = mkdtempSync(join(tmpdir(), 'rejoin-ripgrep-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  return texts.map((text, index) => {
    const path = join(folder, String(index).padStart(nameLength, '-'))
    if (text !== null) writeFileSync(path, text)
    return { paths: [path], bytes: 1e6 }
  })
}

async function answers(ripgrep, groups) {
  const all = []
  for (const group of groups) all.push(...(await ripgrep.linesIn(group)))
  return all
}

const started = (pattern, groups, signal = new AbortController().signal) => new Ripgrep(pattern, groups, signal)

test('answers for every file in order, across runs and command lines, however late it is asked', async () => {
  const texts = Array.from({ length: 4000 }, (_, index) => (index % 7 === 3 ? 'no\nyes\nYes' : 'no\n'))
  const groups = groupsOf(texts, 240)
  const ripgrep = started('yes', groups)
  await sleep(300)
  expect(await answers(ripgrep, groups)).toEqual(texts.map((text) => (text.includes('yes') ? [3, 7] : [])))
})

test('a file that cannot be read is owned up to, and costs no other its answer', async () => {
  const groups = groupsOf([null, 'yes', 'yes', 'no', null])
  expect(await answers(started('yes', groups), groups)).toEqual([undefined, [0], [0], [], undefined])
})

test('one session may have more files than a command line holds, with any name', async () => {
  const groups = groupsOf(
    Array.from({ length: 2000 }, (_, index) => (index % 2 ? 'yes' : 'no')),
    240,
  )
  const odd = join(dirname(groups[0].paths[0]), "it's\n\n7:odd")
  writeFileSync(odd, 'no\nyes\n')
  const session = { paths: [odd, ...groups.flatMap(({ paths }) => paths)], bytes: 1 }
  expect(await answers(started('yes', [session]), [session])).toEqual([
    [3],
    ...groups.map((_, index) => (index % 2 ? [0] : [])),
  ])
})

test('a ripgrep that fails or is stopped never passes for one that found nothing', async () => {
  const groups = groupsOf(['yes\n'.repeat(200_000), 'no', 'yes'])
  expect(await answers(started('(', groups), groups)).toEqual([undefined, undefined, undefined])

  const stop = new AbortController()
  const stopped = started('yes', groups, stop.signal)
  stop.abort()
  expect((await answers(stopped, groups))[0]).toBeUndefined()
})
