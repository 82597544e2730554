/**
 * A seeded random walk through the built app with the real adapters. Each text that is typed has a token of its own,
 * and the judges are the agent's log, the model's requests and the table of processes.
 */
import { execFile } from 'node:child_process'
import { globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import * as fc from 'fast-check'
import { expect, test } from './support/app.ts'
import { chatIn } from './support/chat.ts'
import { dataFolderOf, projectFolder } from './support/launch.ts'
import { killAdapters, processesIn } from './support/processes.ts'

test.use({ sandboxOptions: { asking: true } })
test.skip(process.platform !== 'linux', 'Only Linux tells which processes are left')

const firstSeed = Number(process.env.FUZZ_SEED ?? 1)
const seeds = Array.from({ length: Number(process.env.FUZZ_RUNS ?? 1) }, (_, index) => firstSeed + index)
const tokensIn = (text: string): string[] => text.match(/w\d+z/g) ?? []
const modes = { claude: ['default', 'plan'], codex: ['read-only', 'workspace-write'] }
const terminals = { claude: ['-p', '--resume'], codex: ['exec', '--skip-git-repo-check', 'resume'] }

for (const [agent, seed] of Object.keys(modes).flatMap((id) => seeds.map((each) => [id, each] as const))) {
  test(`${agent}: walk ${seed}`, async ({ model, box, launch }) => {
    test.setTimeout(300_000)
    model.add(
      { when: /slowly$/, steps: [{ text: 'One step after the other, and then on for a while.', pace: 200 }] },
      { when: /ask me$/, steps: [{ shell: 'touch asked', approval: true }] },
      { when: /./, steps: [{ text: 'Noted.' }] },
    )
    const run = (program, args) => {
      const running = promisify(execFile)(program, args, { cwd: box.project, env: box.env })
      running.child.stdin?.end()
      return running
    }
    let app = await launch()
    let chat = chatIn(app)
    await chat.prepare(agent, box.project)
    await chat.send('Start')
    await chat.finished('Noted.')
    const [{ machine, sessionId }] = (await app.call('chat.states')).value
    const ref = { machine, agent, sessionId }
    const state = async () => (await app.call('chat.states')).value.find((each) => each.sessionId === sessionId)
    const left = () => processesIn(box.root).filter((entry) => !/electron/.test(entry))
    const logged = async () => {
      const { stdout } = await run('node', [join(projectFolder, 'bin/rejoin.js'), 'show', sessionId, '--json'])
      return JSON.parse(stdout).flatMap(({ type, blocks }) => (type === 'user' ? tokensIn(JSON.stringify(blocks)) : []))
    }

    const typed: string[] = []
    /** Tokens that are paused or back in the box, with the number of requests that the model had seen by then. */
    const resting = new Map<string, number>()
    const newToken = () => `w${typed.push(`w${typed.length + 1}z`)}z`

    function expectNoneUnasked() {
      for (const [token, since] of resting) {
        const prompts = model.requests.slice(since).flatMap(({ prompt, wantsTitle }) => (wantsTitle ? [] : prompt))
        expect(prompts.join(), `${token} went unasked`).not.toContain(token)
      }
    }

    async function noteResting() {
      const paused = (await state())?.messages.filter(({ status }) => status === 'paused') ?? []
      for (const token of tokensIn(
        JSON.stringify(paused.map(({ blocks }) => blocks)) + (await chat.message.inputValue()),
      )) {
        if (!resting.has(token)) resting.set(token, model.requests.length)
      }
    }

    /** Adds to what is in the box and presses Enter in one go, so that nothing can come back in between. */
    async function send(words: string, ctrlKey = false) {
      const sent = await chat.message.evaluate(
        (field, given) => {
          field.focus()
          field.setSelectionRange(field.value.length, field.value.length)
          document.execCommand('insertText', false, given.words)
          const { value } = field
          field.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter', ctrlKey: given.ctrlKey, bubbles: true }))
          return value
        },
        { words: ` ${newToken()} ${words}`, ctrlKey },
      )
      for (const token of tokensIn(sent)) resting.delete(token)
    }

    /** The button may be gone by the time that it is pressed. */
    const press = (button) => button.evaluateAll(([first]) => (first?.click(), first?.closest('li')?.textContent ?? ''))

    async function comeToRest() {
      await app.call('chat.stop', ref)
      const isBusy = ({ phase, messages }) =>
        !['idle', 'failed', 'closed'].includes(phase.kind) || messages.some(({ status }) => status !== 'paused')
      await expect.poll(async () => [(await state()) ?? []].flat().filter(isBusy)).toEqual([])
    }

    const moves = {
      send: () => send('quickly'),
      sendSlowly: () => send('slowly'),
      sendAsking: () => send('ask me'),
      steer: () => send('turn left', true),
      async edit() {
        if (!(await press(chat.queue.getByRole('button', { name: 'Edit' })))) return
        await chat.queue
          .getByRole('button', { name: 'Cancel' })
          .waitFor({ timeout: 1000 })
          .catch(() => {})
        await send('edited')
      },
      async runNow() {
        const line = await press(chat.queue.getByRole('button', { name: /Run now|Steer/ }))
        for (const token of tokensIn(line)) resting.delete(token)
      },
      approve: () => press(chat.request.getByRole('button', { name: /^Yes/ })),
      stop: () => press(chat.button('Stop')),
      force: () => app.call('chat.force', ref),
      disconnect: () => press(chat.button('Disconnect')),
      option: (how: number) => app.call('chat.setOption', { ...ref, id: 'mode', value: modes[agent][how % 2] }),
      async fork() {
        const { value: fork } = await app.call('chat.fork', ref)
        if (fork) await app.call('chat.disconnect', fork)
      },
      reload: () => chat.page.reload(),
      killAdapter: () => killAdapters(box.root),
      async killApp() {
        // What was typed in the last few milliseconds has not reached the disk.
        const stored = () =>
          globSync(join(dataFolderOf(box), 'drafts/*.json'))
            .map((path) => readFileSync(path))
            .join()
        const unsaved = async () =>
          ((kept) => typed.filter((token) => !kept.includes(token)))(stored() + (await logged()))
        await expect.poll(() => unsaved().catch(() => typed)).toEqual([])
        await app.kill()
        await expect.poll(left).toEqual([])
        chat = chatIn((app = await launch()))
      },
      async terminalTurn() {
        await comeToRest()
        // Codex refuses a second writer by itself.
        if (agent === 'codex') await app.call('chat.disconnect', ref)
        await run(agent, [...terminals[agent], sessionId, `${newToken()} from a terminal`])
      },
    }

    const names = fc.constantFrom(...Object.keys(moves), 'send', 'sendSlowly', 'sendSlowly', 'steer', 'steer', 'edit')
    const walk = await fc.sample(fc.noBias(fc.tuple(names, fc.nat(600))), { seed, numRuns: 36 })
    for (const [name, how] of walk) {
      await test.step(name, async () => {
        await chat.message.waitFor()
        await noteResting()
        await moves[name](how)
        // A person's pace, so that each move meets the session at another point.
        await new Promise((resolve) => setTimeout(resolve, how))
        expectNoneUnasked()
      })
    }

    await comeToRest()
    await chat.page.setViewportSize({ width: 1200, height: 8000 })
    const shown = async () => tokensIn((await chat.transcript.getByRole('paragraph').allTextContents()).join())
    await expect
      .poll(async () => [await shown(), await logged()].map(String))
      .toEqual(Array(2).fill(String(await logged())))
    await app.call('chat.disconnect', ref)
    const places = async () => [...(await logged()), ...tokensIn(await chat.message.inputValue())]
    await expect.poll(async () => (await places()).sort((a, b) => typed.indexOf(a) - typed.indexOf(b))).toEqual(typed)
    await expect.poll(shown).toEqual(await logged())
    expectNoneUnasked()
    await app.close()
    await expect.poll(() => processesIn(box.root)).toEqual([])
  })
}
