/** Logs in the shapes that older versions, and faults of Claude Code's own, have left in people's stores. */
import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { outline } from '../../../../../e2e/support/dsh/home'
import { recordings, scratchStore } from '../../../../../e2e/support/stores'

const first = 'aaaaaaaa-0000-4000-8000-000000000001'

function sample(name: string) {
  const scratch = scratchStore('claude')
  cpSync(join(recordings, 'claude/cases', name), join(scratch.folder, 'projects/-srv-garden'), { recursive: true })
  return { ...scratch, lines: async (id = first) => outline((await scratch.read(id, 1)).rows) }
}

test('a prompt that only the queue’s rows hold shows where the turn took it', async () => {
  expect(await sample('queued-prompt-lost').lines()).toEqual([
    '> Plan the beds',
    '[Bash completed]',
    '> Leave room for rhubarb',
    'Understood, I will leave room for it.',
  ])
})
