/** Fills a home folder with made-up projects, and with sessions of all three agents that worked on them. */
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { trustInRejoin } from '../support/trust.ts'
import { writers } from '../support/writers/index.ts'
import type { Step } from '../support/writers/script.ts'
import { checkoutApi } from './projects/checkout-api.ts'
import { fieldNotes } from './projects/field-notes.ts'
import { tideTables } from './projects/tide-tables.ts'

/** Gives the sessions, newest first. */
export function fillDemoHome(home: string) {
  const now = Date.now()
  const written = [checkoutApi, tideTables, fieldNotes].flatMap(({ name, files, sessions }) => {
    const cwd = join(home, 'code', name)
    for (const [write, content] of Object.entries(files)) carryOut({ write, content }, cwd)
    return sessions
      .toSorted((a, b) => b.hoursAgo - a.hoursAgo)
      .map(({ agent, title, branch, hoursAgo, turns }) => {
        const instructions = instructionsIn(cwd)
        for (const step of turns.flatMap(({ steps }) => steps)) carryOut(step, cwd)
        const updatedAt = now - hoursAgo * 3_600_000
        return {
          agent,
          title,
          cwd,
          updatedAt,
          ...writers[agent](home, { cwd, title, branch, turns, updatedAt, instructions }),
        }
      })
  })
  trustInRejoin(
    home,
    Object.keys(writers),
    written.map(({ cwd }) => cwd),
  )
  return written.sort((a, b) => b.updatedAt - a.updatedAt)
}

function instructionsIn(cwd: string) {
  const names = ['AGENTS.md', 'CLAUDE.md'].filter((name) => existsSync(join(cwd, name)))
  return Object.fromEntries(names.map((name) => [name, readFileSync(join(cwd, name), 'utf8')]))
}

/** Leaves the files as the sessions say that they left them. */
function carryOut(step: Step, cwd: string): void {
  if ('steps' in step) for (const inner of step.steps) carryOut(inner, cwd)
  else if ('write' in step) {
    mkdirSync(dirname(join(cwd, step.write)), { recursive: true })
    writeFileSync(join(cwd, step.write), step.content)
  } else if ('edit' in step) {
    const content = readFileSync(join(cwd, step.edit), 'utf8')
    if (!content.includes(step.from)) throw new Error(`${step.edit} lacks the text that a sample session replaces.`)
    carryOut({ write: step.edit, content: content.replace(step.from, () => step.to) }, cwd)
  }
}
