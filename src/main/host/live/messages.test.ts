/** A message is the user's until the agent's log has it. The judges are the log and the model's requests. */
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { line, refusal, soon, startLiveSessions, texts, wayward } from '../../../../e2e/support/live-sessions'
import { gate } from '../../../../e2e/support/model'
import { foldRows } from '../../../shared/fold'
import { readItems } from '../library/read-all'
import { createLiveSessions } from './create'

const png = 'iVBORw0KGgoAAAANSUhEUgAAAAIAAAACCAIAAAD91JpzAAAAEElEQVR4nGP4z8AARAwQCgAf7gP9i18U1AAAAABJRU5ErkJggg=='
const image = { type: 'image', mimeType: 'image/png', data: png }
const said = (rows) =>
  rows
    .filter((row) => ['user', 'message'].includes(row.type) && row.text !== '')
    .map((row) => line(row).replaceAll(/\n+/g, '\n'))
const logged = async ({ library }, { ref }) => said(foldRows(await readItems((before) => library.page(ref, before))))
const lastSent = ({ model }) => JSON.stringify(model.requests.findLast(({ wantsTitle }) => !wantsTitle).body)

describe.each(['claude', 'codex'])('%s', { timeout: 90_000 }, (agent) => {
  test('a steer that the agent has not taken comes back after Stop, Disconnect or Force', async () => {
    const rig = await startLiveSessions({
      scenes: [{ when: 'Build', steps: [{ shell: 'touch built', approval: true }] }],
    })
    const chat = await rig.prepare(agent)
    await chat.turn('Hello')
    for (const end of ['chat.stop', 'chat.disconnect', 'chat.force']) {
      const steer = `Steer before ${end}`
      await chat.send('Build')
      await chat.request()
      await soon(() => chat.held('sent')).toEqual([])
      await chat.send(steer, true)
      await chat.call(end)
      await soon(() => chat.held('sent')).toEqual([])
      const places = [...texts(chat.returned()), ...chat.held('paused'), ...(await logged(rig, chat))]
      expect(places.filter((text) => text.endsWith(steer))).toHaveLength(1)
      expect(chat.lines().includes(`user: ${steer}`)).toBe(end === 'chat.stop' && places.includes(`user: ${steer}`))
    }
    expect(texts(chat.returned())).not.toContain('Build')
  })

  test('steers end up where, and as, the log has them', async () => {
    const rest = gate()
    const rig = await startLiveSessions({
      asking: false,
      scenes: [{ when: 'Go', steps: [{ text: ['Going ', rest.opened, 'on.'], plan: [] }, { text: 'Went.' }] }],
    })
    const chat = await rig.prepare(agent)
    await chat.send('Go')
    await soon(() => chat.lines()).toContain('message: Going ')
    for (const text of ['Turn left', 'Then right']) await chat.send(text, true)
    rest.open()
    await chat.reaches('idle')
    await soon(() => chat.state().messages).toEqual([])
    await soon(async () => [said(chat.rows()), await logged(rig, chat)].map(String)).toSatisfy(([a, b]) => a === b)
    expect([chat.returned(), said(chat.rows()).join()]).toEqual([[], expect.stringMatching(/Turn left.*Then right/s)])
  })

  test('after a crash, the log says which messages have arrived', async () => {
    const rig = await startLiveSessions()
    const chat = await rig.prepare(agent)
    const message = (id, text) => ({ id, at: Date.now(), blocks: [{ type: 'text', text }] })
    const [arrived, twin] = [message('arrived', 'Yes'), message('twin', 'Yes')]
    await chat.call('chat.send', arrived)
    await chat.finish()
    await chat.call('chat.disconnect')
    const recover = (...messages) => createLiveSessions(rig.host).handlers['chat.recover']({ ...chat.ref, messages })
    expect(await recover(arrived, twin)).toEqual(['twin'])
    expect(await recover(message('later', 'Yes'))).toEqual(['later'])
  })

  test('a model that is chosen after the last send outlasts Rejoin, until a turn logs one', async () => {
    const rig = await startLiveSessions()
    const chat = await rig.prepare(agent)
    const model = agent === 'claude' ? 'sonnet' : 'gpt-6.2-sol'
    const afterRestart = () => createLiveSessions(rig.host).setup(chat.ref)
    await chat.turn('Hello')
    await chat.call('chat.setOption', { id: 'model', value: model })
    expect(await afterRestart()).toMatchObject({ model })
    await chat.call('chat.disconnect')
    expect(await afterRestart()).toMatchObject({ model })
    await chat.turn('Again')
    await chat.call('chat.disconnect')
    expect([(await afterRestart()).model, ...rig.host.models.values()]).toEqual([
      expect.stringContaining(model),
      undefined,
    ])
  })

  test('a fork ends exactly before the chosen prompt, also after a stopped turn', async () => {
    const rig = await startLiveSessions({
      scenes: [{ when: 'Ramble', steps: [{ text: ['On and on', gate().opened] }] }],
    })
    const chat = await rig.prepare(agent)
    await chat.turn('Same')
    await chat.send('Ramble')
    await soon(() => chat.lines()).toContain('message: On and on')
    await chat.call('chat.stop')
    await chat.finish()
    for (const text of ['Same', 'Last']) await chat.turn(text)
    await soon(() => chat.state().messages).toEqual([])
    const { logId } = chat.rows().findLast((row) => line(row) === 'user: Same')
    const fork = rig.session(
      await chat.call('chat.fork', { before: { id: logId, text: '', repeats: 0 }, title: 'Mine' }),
    )
    await fork.turn('Other')
    expect(
      lastSent(rig)
        .match(/"(Same|Ramble|Last|Other)(\\n)?"/g)
        .map((text) => /\w+/.exec(text)[0]),
    ).toEqual(['Same', 'Ramble', 'Other'])
    await soon(async () => (await rig.library.find(fork.ref.sessionId, agent)).title).toBe('Mine')
  })

  test('a reply that a retry of the model has abandoned leaves the transcript', async () => {
    const cut = Promise.withResolvers()
    let attempts = 0
    const steps = () => [{ text: attempts++ ? 'The whole answer.' : ['Half an ', cut.promise] }]
    const rig = await startLiveSessions({ scenes: [{ when: 'Flaky', steps }] })
    const config = join(rig.box.home, '.codex/config.toml')
    rig.box.write(
      '.codex/config.toml',
      readFileSync(config, 'utf8').replace('stream_max_retries = 0', 'stream_max_retries = 2'),
    )
    const chat = await rig.prepare(agent)
    await chat.send('Flaky')
    await soon(() => chat.lines()).toContain('message: Half an ')
    cut.reject(new Error('The connection is cut on purpose'))
    await chat.reaches('idle')
    await soon(async () => [said(chat.rows()), await logged(rig, chat)].map(String)).toSatisfy(([a, b]) => a === b)
    expect(attempts).toBe(2)
  })
})

describe('claude', { timeout: 90_000 }, () => {
  test.each([
    ['is stopped while a hook runs', 'touch "$HOME/hooked"; sleep 3'],
    ['is blocked by a hook', 'touch "$HOME/hooked"; exit 2'],
  ])('a prompt that %s comes back', async (_, command) => {
    const rig = await startLiveSessions()
    const hooks = {
      UserPromptSubmit: [{ hooks: [{ type: 'command', command: `grep -q Held || exit 0; ${command}` }] }],
    }
    rig.box.write('.claude/settings.json', JSON.stringify({ hooks }))
    const chat = await rig.prepare('claude')
    await chat.turn('Hello')
    await chat.send('Held up')
    await soon(() => existsSync(join(rig.box.home, 'hooked'))).toBe(true)
    if (command.includes('sleep')) await chat.call('chat.stop')
    await soon(() => texts(chat.returned())).toEqual(['Held up'])
    await chat.turn('Next')
    await chat.call('chat.disconnect')
    expect((await logged(rig, chat)).filter((text) => text.startsWith('user: '))).toEqual(['user: Hello', 'user: Next'])
  })

  test('a command runs with its attachments, and the effort that one sets is shown', async () => {
    const rig = await startLiveSessions()
    rig.box.write('.claude/commands/tidy.md', 'Rake the leaves of $ARGUMENTS')
    const file = { type: 'file', name: 'a.txt', uri: `file://${rig.box.write('project/a.txt', 'A')}` }
    const chat = await rig.prepare('claude')
    await chat.call('chat.send', { blocks: [{ type: 'text', text: '/tidy @a.txt' }, file, image] })
    await chat.finish()
    for (const part of ['Rake the leaves of @a.txt', file.uri, 'image/png']) expect(lastSent(rig)).toContain(part)

    await chat.turn('/effort low')
    expect(chat.option('thought_level').value).toBe('low')
    await chat.turn('Hello')
    expect([JSON.parse(lastSent(rig)).output_config.effort, chat.returned()]).toEqual(['low', []])
  })

  test('a fork ends exactly before a command too', async () => {
    const rig = await startLiveSessions()
    rig.box.write('.claude/commands/tidy.md', 'Rake the leaves')
    const chat = await rig.prepare('claude')
    for (const text of ['Hello', '/tidy', 'Last']) await chat.turn(text)
    await soon(() => chat.state().messages).toEqual([])
    const { logId } = chat.rows().find((row) => line(row) === 'user: /tidy')
    const fork = rig.session(await chat.call('chat.fork', { before: { id: logId, text: '/tidy', repeats: 0 } }))
    expect(await logged(rig, fork)).toEqual(['user: Hello', 'message: You said: Hello'])
  })

  test('a request to write over a file shows what changes in it', async () => {
    const before = Array.from({ length: 90 }, (_, index) => `line ${index}\n`).join('')
    const after = before.replace('line 40', 'changed')
    const rig = await startLiveSessions({
      scenes: [{ when: 'Write', steps: [{ read: 'a.txt' }, { write: 'a.txt', content: after }] }],
    })
    const path = rig.box.write('project/a.txt', before)
    const chat = await rig.prepare('claude')
    await chat.send('Write')
    expect((await chat.request()).call.diffs).toEqual([{ path, oldText: before, newText: after }])
  })

  test('a one-line edit of a huge file ends neither its session nor another', async () => {
    const rig = await startLiveSessions({
      scenes: [{ when: 'Fix', steps: [{ edit: 'big.txt', from: 'helo', to: 'hello' }] }],
    })
    const path = rig.box.write('project/big.txt', `helo\n${'Some filling for a line of the file.\n'.repeat(950_000)}`)
    const other = await rig.prepare('claude')
    await other.turn('Hello')
    const chat = await rig.prepare('claude')
    await chat.call('chat.setOption', { id: 'mode', value: 'acceptEdits' })
    expect((await chat.turn('Fix')).at(-1)).toBe('(completed)')
    expect([readFileSync(path, 'utf8').slice(0, 6), other.state().phase.kind]).toEqual(['hello\n', 'idle'])
  })
})

describe('codex', { timeout: 90_000 }, () => {
  test('a command that would drop its attachments is refused', async () => {
    const chat = await (await startLiveSessions()).prepare('codex')
    const blocks = [{ type: 'text', text: '/review' }, image]
    expect(await refusal(chat.call('chat.send', { blocks }))).toMatchObject({ key: 'chat.commandAttachments' })
    expect(chat.returned()).toMatchObject([{ blocks }])
  })

  test('a mode that is chosen during a turn is not shown as in force, since the turn writes on', async () => {
    const rest = gate()
    const steps = [{ text: ['Soon', rest.opened], shell: 'touch written' }]
    const rig = await startLiveSessions({ asking: false, scenes: [{ when: 'Write', steps }] })
    const chat = await rig.prepare('codex')
    await chat.call('chat.setOption', { id: 'mode', value: 'workspace-write' })
    await chat.send('Write')
    await soon(() => chat.lines()).toContain('message: Soon')
    await chat.call('chat.setOption', { id: 'mode', value: 'read-only' })
    expect(chat.state().inForce).toEqual({ mode: 'workspace-write' })
    rest.open()
    await chat.finish()
    expect([existsSync(join(rig.box.project, 'written')), chat.state().inForce]).toEqual([true, {}])
  })
})

test('an agent that replays a session on resuming it shows its history once', async () => {
  const rig = await startLiveSessions({ settings: wayward('replays') })
  const chat = await rig.prepare('wayward')
  await chat.turn('hello')
  await chat.call('chat.force')
  await chat.turn('again')
  expect(said(chat.rows())).toEqual(['user: hello', 'message: Echo: hello', 'user: again', 'message: Echo: again'])
})

test('a prompt whose adapter dies before its first word is in the box, and not in the transcript', async () => {
  const chat = await (await startLiveSessions({ settings: wayward() })).prepare('wayward')
  await chat.send('die silently')
  await chat.reaches('failed')
  expect([texts(chat.returned()), chat.lines()]).toEqual([['die silently'], []])
})
