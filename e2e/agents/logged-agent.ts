/** What Gemini CLI and Copilot both have to do, each with its real program. */
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, onTestFinished, test } from 'vitest'
import { readInstructions } from '../../src/main/host/inspector/pass.ts'
import { readItems } from '../../src/main/host/library/read-all.ts'
import { foldRows } from '../../src/shared/fold.ts'
import { loggedRowId } from '../../src/shared/rows.ts'
import { line, refusal, soon, startLiveSessions } from '../support/live-sessions.ts'
import { gate } from '../support/model.ts'
import { startTerminal } from '../support/terminal.ts'

const pixel = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg=='

export async function rigOf(agent, scenes = []) {
  const rig = await startLiveSessions({ scenes, cached: [agent] })
  return {
    ...rig,
    stored: async (ref) => foldRows(await readItems((before) => rig.library.page(ref, before))),
    presence: async () => (await rig.library.list({ agent })).presences[0],
    async terminal(words) {
      const terminal = await startTerminal(rig.box, words)
      onTestFinished(terminal.close)
      await terminal.ready()
      return terminal
    },
  }
}

/** What a reader sees of each row, and the id by which search finds it. */
export function shown(rows) {
  return rows
    .filter(
      (row) => ['user', 'tool_call'].includes(row.type) || (['message', 'thought'].includes(row.type) && row.text),
    )
    .map((row) => {
      const { parent, title, input, paths, diffs, output, exitCode } = row
      return { id: loggedRowId(row), line: line(row), parent, title, input, paths, diffs, output, exitCode }
    })
}

export function testLoggedAgent(agent, { instructionFile, resume, permission }) {
  test('chats, with live rows that are the stored ones, and carries on after a release', async () => {
    const steps = [
      { think: 'Where to begin?', text: 'Writing it down.', write: 'a.txt', content: 'one\n' },
      { edit: 'a.txt', from: 'one', to: 'two' },
      { text: 'Now a command.', shell: 'touch b.txt; echo out; exit 3' },
      { text: 'All done.' },
    ]
    const rig = await rigOf(agent, [{ when: 'Do three things', steps }])
    rig.box.write(`project/${instructionFile}`, 'Use tabs.\n')
    const chat = await rig.prepare(agent)
    await chat.send('Do three things')
    expect((await chat.answer('allow_once')).call).toMatchObject({ kind: 'edit', diffs: [{ newText: 'one\n' }] })
    await soon(() => chat.state().requests[0]?.call.diffs?.[0].newText).toContain('two')
    await chat.answer('allow_once')
    await soon(() => chat.state().requests[0]?.call.command).toBe('touch b.txt; echo out; exit 3')
    await chat.answer('allow_once')
    expect((await chat.finish()).filter((text) => !text.startsWith('injected'))).toEqual([
      'thought: Where to begin?',
      'message: Writing it down.',
      'edit completed: a.txt',
      'read completed: a.txt',
      'edit completed: a.txt',
      'message: Now a command.',
      'execute failed: touch b.txt; echo out; exit 3',
      'message: All done.',
      '(completed)',
    ])
    expect(readFileSync(join(rig.box.project, 'a.txt'), 'utf8')).toBe('two\n')
    expect(shown(chat.rows())).toEqual(shown(await rig.stored(chat.ref)))
    expect(await readInstructions({ ...chat.ref, cwd: rig.box.project }, rig.box.env)).toMatchObject({
      files: [{ path: join(rig.box.project, instructionFile), text: 'Use tabs.', disk: 'unchanged' }],
    })

    const uri = pathToFileURL(join(rig.box.project, 'a.txt')).href
    for (const block of [
      { type: 'image', mimeType: 'image/png', data: pixel },
      { type: 'file', name: 'a.txt', uri },
    ]) {
      await chat.call('chat.send', { blocks: [{ type: 'text', text: `See this ${block.type}` }, block] })
      await soon(() => chat.lines().join()).toContain(`You said: `)
      await soon(() => chat.state().messages).toEqual([])
      await chat.finish()
    }
    const prompts = (await rig.stored(chat.ref)).filter(({ type }) => type === 'user')
    expect(prompts.map(({ blocks }) => blocks.map(({ type }) => type).join())).toEqual([
      'text',
      'text,image',
      'text,file',
    ])
    expect(await rig.library.image(chat.ref, prompts[1].blocks[1].locator)).toBe(`data:image/png;base64,${pixel}`)
    expect(chat.returned()).toEqual([])

    await chat.call('chat.disconnect')
    await chat.send('Once more')
    await soon(() => chat.lines()).toContain('(completed)')
    // Nothing of the agent's replay is shown, and the model has the earlier turns.
    expect(shown(chat.rows())).toEqual(shown(await rig.stored(chat.ref)).slice(-2))
    expect(JSON.stringify(rig.model.requests.at(-1).body)).toContain('All done.')
    expect((await rig.library.list({ agent })).upserts).toMatchObject([{ ...chat.ref, cwd: rig.box.project }])
  })

  test('shows a refusal, a failure and a stop for what they are, and loses no message', async () => {
    const held = gate()
    const rig = await rigOf(agent, [
      { when: 'Touch', steps: [{ shell: 'touch no.txt' }] },
      { when: 'Fail', steps: [{ error: { status: 400, message: 'The model is unwell' } }] },
      { when: 'Wait', steps: [{ text: ['Waiting ', held.opened, 'long.'] }] },
    ])
    onTestFinished(held.open)
    const chat = await rig.prepare(agent)
    await chat.send('Touch')
    await chat.answer('reject_once')
    expect(await chat.finish()).toContain('execute rejected: touch no.txt')

    expect(await chat.turn('Fail')).toContain('(failed)')
    const { problem } = chat.rows().findLast(({ type }) => type === 'turn_result')
    expect(problem.detail ?? problem.values.cause).toMatch(/^(400 )?The model is unwell$/)
    expect(shown(chat.rows()).at(-1).line).toBe('user: Fail')

    await chat.send('Wait')
    await soon(() => chat.lines().join()).toContain('Waiting')
    await chat.call('chat.stop')
    held.open()
    expect(await chat.finish()).toContain('(cancelled)')
    expect(await chat.turn('Hello')).toContain('message: You said: Hello')
    const prompts = (await rig.stored(chat.ref)).filter(({ type }) => type === 'user').map(line)
    expect([prompts, chat.returned()]).toEqual([['user: Touch', 'user: Fail', 'user: Wait', 'user: Hello'], []])
  })

  test('tells what a terminal is doing, and writes its session only once it has gone', async () => {
    const held = gate()
    const steps = [{ text: ['Thinking ', held.opened], shell: 'touch asked.txt' }, { text: 'Touched.' }]
    const rig = await rigOf(agent, [{ when: 'Touch', steps }])
    onTestFinished(held.open)
    const terminal = await rig.terminal([agent])
    const presence = () => expect.poll(rig.presence, { timeout: 20_000, interval: 200 })
    await terminal.send('Touch it')
    await presence().toMatchObject({ status: 'working', program: { kind: 'terminal', isExclusive: true } })
    held.open()
    await terminal.shows(permission)
    await presence().toMatchObject({ status: 'waiting', call: { command: 'touch asked.txt' } })
    await terminal.press('Enter')
    await presence().toMatchObject({ status: 'idle', outcome: 'completed', words: 'Touched.' })

    const { machine, sessionId, program } = await rig.presence()
    const chat = rig.session({ machine, agent, sessionId })
    expect(await refusal(chat.call('chat.connect'))).toMatchObject({ key: 'chat.held' })
    // As taking over does.
    process.kill(program.process.pid, 'SIGTERM')
    await terminal.until(terminal.hasExited)
    await presence().toBeUndefined()
    await chat.send('From Rejoin')
    await soon(() => chat.lines()).toContain('(completed)')
    await chat.call('chat.disconnect')

    const resumed = await rig.terminal(resume(sessionId))
    await resumed.shows('You said: From Rejoin')
    await presence().toMatchObject({ sessionId, status: 'idle' })
  })
}
