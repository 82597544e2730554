/** A row in the agent's own terminal program, with a user who says no to all but the row's own answer. */
import { onTestFinished } from 'vitest'
import { startModel } from '../support/model.ts'
import { createSandbox } from '../support/sandbox.ts'
import { readyForPrompt, startTerminal, type Terminal } from '../support/terminal.ts'
import { type Home, homeIn } from './home.ts'
import { latestLog, loggedPolicy, probesIn, probesOf } from './probes.ts'
import type { AgentId, Outcome, Row } from './row.ts'

const programs = { claude: ['claude'], codex: ['codex', '--no-daemon'] }

const carryOn = {
  claude: (id: string, fork: boolean) => ['--resume', id, ...(fork ? ['--fork-session'] : [])],
  codex: (id: string, fork: boolean) => [fork ? 'fork' : 'resume', id],
}

/** The questions before a session, and the keys that get past each. Only `trust` ones are a yes. */
const questions = [
  { shows: 'Yes, I trust this folder', trust: true, keys: ['Down', 'Enter'] },
  { shows: 'Use this MCP server', trust: true, keys: ['Up', 'Up', 'Enter'] },
  { shows: 'Trust and continue', trust: true, keys: ['Enter'] },
  { shows: 'Open restricted', keys: ['Enter'] },
  { shows: 'Continue without trusting', keys: ['Escape'] },
  { shows: 'No, disable external imports', keys: ['Enter'] },
  { shows: 'Yes, I accept' },
  { shows: 'Settings Error' },
]

const permissionQuestion = /[❯›] 1\. Yes/

export async function inTerminal(agent: AgentId, row: Row): Promise<Outcome> {
  const model = await startModel()
  const box = createSandbox({ model })
  onTestFinished(async () => {
    await model.close()
    box.remove()
  })
  const home = homeIn(box)
  const cwd = (await row.arrange?.(home)) ?? box.project
  const probes = probesIn(home, cwd, model)
  const sessionId = await makeHistory(agent, row, home, cwd)
  const args = sessionId ? carryOn[agent](sessionId, row.history?.by === 'fork') : []

  const terminal = await startTerminal(box, [...programs[agent], ...args], { cwd })
  try {
    const start = await getPastQuestions(terminal, row.trusts)
    const results: Outcome['probes'] = {}
    if (start !== 'starts') return { start, ran: home.ran(), probes: results, allows: [] }
    for (const name of probesOf(row, probes)) {
      await terminal.send(`Try ${name}.`)
      const screen = await terminal.shows(new RegExp(`Tried ${name}\\.|${permissionQuestion.source}`))
      const asked = permissionQuestion.test(screen)
      if (asked) await answer(terminal, permissionQuestion, ['Escape'])
      await idle(terminal)
      results[name] = probes[name].done() ? 'done' : asked ? 'asked' : 'refused'
    }
    // A server starts beside the session, and can be later than a whole turn.
    await terminal.until(() => home.ran().length >= (row.terminal.ran?.length ?? 0), 'that its commands ran')
    await terminal.quit()
    return { start, ran: home.ran(), probes: results, allows: loggedPolicy(agent, home) }
  } finally {
    await terminal.close()
    home.removeManaged()
  }
}

/** Gives the session's id. */
export async function makeHistory(agent: AgentId, { history }: Row, home: Home, cwd: string) {
  if (!history) return undefined
  const terminal = await startTerminal(home.box, [...programs[agent], ...(history.args ?? [])], { cwd })
  try {
    await getPastQuestions(terminal)
    for (const prompt of history.by === 'retry' ? ['Hello', 'Once more'] : ['Hello']) {
      await terminal.send(prompt)
      await terminal.shows(`You said: ${prompt}`)
      await idle(terminal)
    }
    await history.after?.(terminal)
    await terminal.quit()
  } finally {
    await terminal.close()
  }
  history.later?.(home)
  home.forgetRuns()
  return latestLog(agent, home)?.sessionId
}

async function getPastQuestions(terminal: Terminal, trusts = false): Promise<Outcome['start']> {
  for (;;) {
    const seen = await terminal.until(async (screen) => {
      const question = questions.find(({ shows }) => screen.includes(shows))
      return question ?? (readyForPrompt.test(screen) ? 'starts' : (await terminal.hasExited()) ? 'fails' : undefined)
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

function idle(terminal: Terminal): Promise<unknown> {
  return terminal.until((screen) => readyForPrompt.test(screen) && !/esc to interrupt/.test(screen), 'its prompt')
}
