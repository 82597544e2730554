/** A row in the agent's own terminal program, with a user who says no to all but the row's own answer. */
import { onTestFinished } from 'vitest'
import { startModel } from '../support/model.ts'
import { createSandbox } from '../support/sandbox.ts'
import { startTerminal, type Terminal } from '../support/terminal.ts'
import { type Home, homeIn } from './home.ts'
import { probesIn, probesOf } from './probes.ts'
import type { Program } from './program.ts'
import type { Outcome, Row } from './row.ts'

export async function inTerminal(program: Program, row: Row): Promise<Outcome> {
  const model = await startModel()
  const box = createSandbox({ model })
  onTestFinished(async () => {
    await model.close()
    box.remove()
  })
  await program.install?.(box, model)
  const home = homeIn(box)
  const cwd = (await row.arrange?.(home)) ?? box.project
  const probes = probesIn(home, cwd, model)
  const sessionId = await makeHistory(program, row, home, cwd)
  const args = sessionId ? program.carryOn(sessionId, row.history?.by === 'fork') : []

  const terminal = await startTerminal(box, [...program.command, ...args], { cwd })
  try {
    const start = await getPastQuestions(program, terminal, row.trusts)
    const results: Outcome['probes'] = {}
    if (start !== 'starts') return { start, ran: home.ran(), probes: results, allows: [] }
    const { permission } = program
    for (const name of probesOf(row, probes)) {
      await terminal.send(`Try ${name}.`)
      const screen = await terminal.shows(new RegExp(`Tried ${name}\\.|${permission.shows.source}`))
      const asked = permission.shows.test(screen)
      if (asked) await answer(terminal, permission.shows, permission.refuse)
      await idle(program, terminal)
      results[name] = probes[name].done() ? 'done' : asked ? 'asked' : 'refused'
    }
    // A server starts beside the session, and can be later than a whole turn.
    await terminal.until(() => home.ran().length >= (row.terminal.ran?.length ?? 0), 'that its commands ran')
    await (program.quit?.(terminal) ?? terminal.quit())
    return { start, ran: home.ran(), probes: results, allows: program.loggedPolicy?.(home) ?? [] }
  } finally {
    await terminal.close()
    home.removeManaged()
  }
}

/** Gives the session's id. */
export async function makeHistory(program: Program, { history }: Row, home: Home, cwd: string) {
  if (!history) return undefined
  const terminal = await startTerminal(home.box, [...program.command, ...(history.args ?? [])], { cwd })
  try {
    await getPastQuestions(program, terminal)
    for (const prompt of history.by === 'retry' ? ['Hello', 'Once more'] : ['Hello']) {
      await terminal.send(prompt)
      await terminal.shows(`You said: ${prompt}`)
      await idle(program, terminal)
    }
    await history.after?.(terminal)
    await (program.quit?.(terminal) ?? terminal.quit())
  } finally {
    await terminal.close()
  }
  history.later?.(home)
  home.forgetRuns()
  return program.latestSession(home)
}

async function getPastQuestions(
  { questions, ready }: Program,
  terminal: Terminal,
  trusts = false,
): Promise<Outcome['start']> {
  for (;;) {
    const seen = await terminal.until(async (screen) => {
      const question = questions.find(({ shows }) => screen.includes(shows))
      return question ?? (ready.test(screen) ? 'starts' : (await terminal.hasExited()) ? 'fails' : undefined)
    }, 'a question or its prompt')
    if (typeof seen === 'string') return seen
    if (!seen.keys || (seen.trust && !trusts)) return 'asks'
    await answer(terminal, new RegExp(seen.shows), seen.keys)
  }
}

/** A question ignores keys at first, so that typing ahead cannot answer it. */
async function answer(terminal: Terminal, question: RegExp, keys: string[]): Promise<void> {
  let last = Date.now()
  await terminal.until(async (screen) => {
    if (!question.test(screen)) return true
    if (Date.now() - last < 700) return false
    await terminal.press(...keys)
    last = Date.now() + 3000
    return false
  }, `the end of ${question}`)
}

function idle({ ready, busy }: Program, terminal: Terminal): Promise<unknown> {
  return terminal.until((screen) => ready.test(screen) && !busy.test(screen), 'its prompt')
}
