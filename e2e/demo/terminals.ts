/** Carries two of the sample sessions on in the real terminal programs, under tmux: one waits, and one works. */
import { appendFileSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Sandbox } from '../support/sandbox.ts'
import { startTerminal, type Terminal } from '../support/terminal.ts'
import type { fillDemoHome } from './home.ts'

export async function startDemoTerminals(box: Sandbox, sessions: ReturnType<typeof fillDemoHome>) {
  const [waits, works] = ['High tide missed', 'Accessibility pass'].map((start) =>
    sessions.find(({ title }) => title.startsWith(start)),
  )
  const state = JSON.parse(readFileSync(join(box.home, '.claude.json'), 'utf8'))
  state.projects[waits.cwd] = { hasTrustDialogAccepted: true }
  box.write('.claude.json', JSON.stringify(state))
  appendFileSync(
    join(box.home, '.codex/config.toml'),
    `\n[projects.${JSON.stringify(works.cwd)}]\ntrust_level = "trusted"\n`,
  )

  const terminals: Terminal[] = []
  async function carryOn(words: string[], { sessionId, cwd }, prompt: string) {
    terminals.push(await startTerminal(box, [...words, sessionId, prompt], { cwd }))
  }
  await carryOn(['claude', '--resume'], waits, 'Commit the fix')
  await carryOn(['codex', '--no-daemon', 'resume'], works, 'Check the other pages too')
  return { close: () => Promise.all(terminals.map((terminal) => terminal.close())) }
}
