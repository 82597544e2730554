/** The scripted model and the set-up, against each agent's own terminal program and with no part of Rejoin. */
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { startModel } from '../support/model.ts'
import { createSandbox } from '../support/sandbox.ts'
import { startTerminal } from '../support/terminal.ts'

const unasking = { opencode: [], gemini: ['--yolo'], copilot: ['--allow-all'] }

test.each(Object.entries(unasking))('%s follows a script in a terminal', async (agent, args) => {
  const steps = [
    { think: 'Where to begin?', text: 'Writing.', write: 'a.txt', content: 'one\n' },
    { edit: 'a.txt', from: 'one', to: 'two' },
    { shell: 'cp a.txt b.txt' },
    { text: 'All three are done.' },
  ]
  const model = await startModel([{ when: 'Do three things', steps }])
  const box = createSandbox({ model, agents: false, cached: [agent] })
  const terminal = await startTerminal(box, [agent, ...args])
  onTestFinished(async () => {
    await Promise.all([terminal.close(), model.close()])
    box.remove()
  })
  await terminal.ready()
  await terminal.send('Do three things')
  await terminal.shows('All three are done.')
  expect(readFileSync(join(box.project, 'b.txt'), 'utf8')).toBe('two\n')
})
