/** Fifty sessions that are at work in other programs, one of which comes to wait for the user. */
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { appendFileSync, writeFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Bench } from '../harness/fixture.ts'
import { percentOfCore, untilQuiet } from '../harness/processes.ts'
import { see } from '../harness/screen.ts'
import { openWindow } from '../harness/window.ts'

const liveSessions = 50
const idleSeconds = 30
const row = '[role=treeitem]'

/** Each stands in for a terminal program: a process that lasts until its input closes, and what that would write. */
const programs = {
  async claude(box, { sessionId }) {
    const child = spawn('cat', { env: box.env })
    const path = box.write(`.claude/sessions/${child.pid}.json`, '')
    const about = { sessionId, pid: child.pid, startedAt: Date.now(), entrypoint: 'cli' }
    const say = (status: string) =>
      writeFileSync(path, JSON.stringify({ ...about, status, statusUpdatedAt: Date.now() }), { flag: 'r+' })
    return { child, work: () => say('busy'), wait: () => say('waiting'), start: () => say('busy') }
  },

  async codex(box, { sessionId, path }) {
    const lock = box.write(`.codex/thread-writer-locks/${sessionId}.lock`, '')
    const script = 'open F, ">>", $ARGV[0] and flock F, 6; $| = 1; print "\\n"; <STDIN>'
    const child = spawn('perl', ['-e', script, lock], { env: box.env })
    await once(child.stdout, 'data')
    const add = (type: string, payload: object) =>
      appendFileSync(path, `${JSON.stringify({ timestamp: new Date(), type, payload })}\n`)
    let calls = 0
    return {
      child,
      start: () => add('event_msg', { type: 'task_started', turn_id: 'live' }),
      wait: () =>
        add('response_item', {
          type: 'function_call',
          name: 'request_user_input',
          arguments: '{}',
          call_id: `ask-${++calls}`,
        }),
      work: () => add('response_item', { type: 'function_call_output', output: '{}', call_id: `ask-${calls}` }),
    }
  },
}

export async function presence({ agent, box, runs, record, addSession }: Bench) {
  if (!programs[agent]) return
  using stack = new DisposableStack()
  const live = []
  for (let index = 0; index < liveSessions; index++) {
    const program = await programs[agent](box, stack.use(addSession(`At work ${index}`)))
    stack.defer(() => program.child.stdin.end())
    program.start()
    live.push(program)
  }
  await using window = await openWindow(box)
  await see(window.page, { selector: row, text: `Active${liveSessions}` })
  for (const program of live.slice(0, runs * runs)) {
    await sleep(700)
    const ms = await window.time({ selector: row, text: 'Waiting for you' }, program.wait)
    record('A terminal comes to wait, to its mark on screen', ms, { goal: 'twice a followed turn' })
    program.work()
    await see(window.page, { selector: row, without: 'Waiting for you' })
  }
  await untilQuiet(window.pid)
  record(`Share of a core, with ${liveSessions} live sessions`, await percentOfCore(window.pid, idleSeconds), {
    unit: '%',
    goal: 'under 1%',
  })
}
