import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, onTestFinished, test } from 'vitest'
import { Ripgrep } from './ripgrep'

/** A group for each text. Null is a file that is gone. Each claims to be large, which spreads them over the lanes. */
function groupsOf(texts, nameLength = 1) {
  const folder = mkdtempSync(join(tmpdir(), 'rejoin-ripgrep-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  return texts.map((text, index) => {
    const path = join(folder, String(index).padStart(nameLength, '-'))
    if (text !== null) writeFileSync(path, text)
    return { paths: [path], bytes: 1e8 }
  })
}

async function answers(ripgrep, groups) {
  const all = []
  for (const group of groups) all.push(...(await ripgrep.linesIn(group)))
  return all
}

async function started(pattern, groups, signal = new AbortController().signal) {
  const ripgrep = new Ripgrep(pattern, signal)
  await ripgrep.start(groups)
  return ripgrep
}

test('answers for every file in order, across lanes and command lines, however late it is asked', async () => {
  const texts = Array.from({ length: 4000 }, (_, index) => (index % 7 === 3 ? 'no\nyes\nYes' : 'no\n'))
  const groups = groupsOf(texts, 240)
  const ripgrep = await started('yes', groups)
  await sleep(300)
  expect(await answers(ripgrep, groups)).toEqual(texts.map((text) => (text.includes('yes') ? [3, 7] : [])))
})

test('a file that cannot be read is owned up to, and costs no other its answer', async () => {
  const groups = groupsOf([null, 'yes', 'yes', 'no', null]).map((group) => ({ ...group, bytes: 1 }))
  const ripgrep = await started('yes', groups)
  expect(await answers(ripgrep, groups)).toEqual([[], [0], [0], [], undefined])
  expect(ripgrep.missed).toEqual(groups[0].paths)
})

test('a ripgrep that fails or is stopped never passes for one that found nothing', async () => {
  const groups = groupsOf(['yes\n'.repeat(200_000), 'no', 'yes'])
  expect(await answers(await started('(', groups), groups)).toEqual([undefined, undefined, undefined])

  const stop = new AbortController()
  const stopped = await started('yes', groups, stop.signal)
  stop.abort()
  expect((await answers(stopped, groups))[0]).toBeUndefined()
})
