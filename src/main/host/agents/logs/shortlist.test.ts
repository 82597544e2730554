import { mkdirSync, renameSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { createSandbox } from '../../../../../e2e/support/sandbox'
import { writers } from '../../../../../e2e/support/writers/index.ts'
import { createClaudeStore } from '../claude/store'
import { logSource } from './source'

function start() {
  const box = createSandbox({ agents: false })
  onTestFinished(box.remove)
  const write = (folder, step) =>
    writers.claude(box.home, { cwd: join(box.home, folder), turns: [{ prompt: 'Hello', steps: [step] }] })
  async function shortlisted(text, HOME = box.home) {
    const source = logSource(createClaudeStore({ HOME }))
    const { sessions } = await source.narrowed({ text, toolOutput: false }, new AbortController().signal).list()
    return new Set(sessions.map(({ sessionId }) => sessionId))
  }
  return { box, write, shortlisted, other: write('other', { say: 'Nothing' }) }
}

const idsOf = (...sessions) => new Set(sessions.map(({ sessionId }) => sessionId))

test('keeps every log that the list has and that holds the word, however it is reached', async () => {
  const { box, write, shortlisted } = start()
  const [plain, hidden, linked, inLinked] = ['a', 'b', 'c', 'd'].map((folder) => write(folder, { say: 'A Zebra' }))
  const parent = write('e', { subagent: 'Look', title: 'Helper', steps: [{ say: 'zebra' }, { say: 'Done' }] })
  renameSync(dirname(hidden.path), join(dirname(hidden.path), '../.hidden'))
  mkdirSync(join(box.root, 'elsewhere'))
  for (const [index, path] of [linked.path, dirname(inLinked.path)].entries()) {
    renameSync(path, join(box.root, 'elsewhere', `${index}`))
    symlinkSync(join(box.root, 'elsewhere', `${index}`), path)
  }
  box.write('home/.claude/projects/.ignore', '*\n')
  symlinkSync(box.home, join(box.root, 'link'))
  for (const home of [box.home, `${box.home}/`, join(box.root, 'link')])
    expect(await shortlisted('zebra', home)).toEqual(idsOf(plain, hidden, linked, inLinked, parent))
})

test('rules nothing out when ripgrep could not walk everywhere', async () => {
  const { other, shortlisted } = start()
  expect(await shortlisted('zebra')).toEqual(idsOf())
  symlinkSync(dirname(other.path), join(dirname(other.path), 'loop'))
  expect(await shortlisted('zebra')).toEqual(idsOf(other))
})
