/** Whole journeys with the real adapters. */
import { hash } from 'node:crypto'
import { appendFileSync, existsSync, readFileSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { line, processesIn, refusal, soon, startLiveSessions } from '../../../../e2e/support/live-sessions'
import { gate } from '../../../../e2e/support/model'
import { foldRows } from '../../../shared/fold'
import { createLiveSessions } from './create'

const agents = [
  { agent: 'claude', asking: 'default', freer: 'acceptEdits', model: 'sonnet', planning: 'mode' },
  {
    agent: 'codex',
    asking: 'read-only',
    freer: 'workspace-write',
    model: 'gpt-6.2-sol',
    planning: 'collaboration_mode',
  },
]

describe.each(agents)('$agent', { timeout: 90_000 }, ({ agent, asking, freer, model, planning }) => {
  test('streams, asks, stops, queues and steers', async () => {
    const [held, queued, steered] = [gate(), gate(), gate()]
    const rig = await startLiveSessions({
      scenes: [
        { when: 'Hello', steps: [{ think: 'A greeting.', text: 'Hello to you.' }] },
        {
          when: 'Build',
          steps: [{ shell: 'echo one; sleep 0.3; touch built; echo two', approval: true }, { text: 'Built.' }],
        },
        { when: 'Remove', steps: [{ shell: 'rm built', approval: true }] },
        { when: 'Fix', steps: [{ edit: 'a.txt', from: 'helo', to: 'hello' }] },
        { when: 'Plan', steps: [{ plan: [{ content: 'Test', status: 'in_progress' }] }] },
        { when: 'Delegate', steps: [{ subagent: 'Count them', title: 'Count' }] },
        { when: 'Count them', steps: [{ shell: 'touch counted', approval: true }, { text: 'Three.' }] },
        { when: 'Fail', steps: [{ error: { status: 400, message: 'Scripted failure' } }] },
        { when: 'Hold', steps: [{ text: ['One ', held.opened] }] },
        { when: 'Queue', steps: [{ text: ['Two ', queued.opened] }] },
        { when: 'Steer', steps: [{ text: ['Three ', steered.opened] }] },
        { when: 'Propose', steps: [{ propose: '# Steps' }] },
        { when: 'Ask', steps: [{ question: 'Which?', options: ['Red', 'Blue'] }] },
      ],
    })
    rig.box.write('project/a.txt', 'helo\n')
    const chat = await rig.prepare(agent)
    expect(chat.state()).toMatchObject({ fresh: true, abilities: { images: true, steer: true, forkAtPrompt: true } })
    expect(chat.option('mode').value).toBe(asking)

    expect(await chat.turn('Hello')).toEqual(['thought: A greeting.', 'message: Hello to you.', '(completed)'])
    await soon(() => chat.state().title).toBe('Hello')
    expect(chat.state().commands.map(({ name }) => name)).toContain('compact')

    await chat.send('Build')
    expect((await chat.answer('allow_once')).call.command).toBe('echo one; sleep 0.3; touch built; echo two')
    expect(await chat.finish()).toEqual([
      'execute completed: echo one; sleep 0.3; touch built; echo two',
      'message: Built.',
      '(completed)',
    ])
    await soon(() => chat.rows().at(-3)).toMatchObject({ output: expect.stringMatching(/^one\ntwo\n?$/), exitCode: 0 })

    await chat.send('Remove')
    await chat.answer('reject_once')
    expect(await chat.finish()).toContain('execute rejected: rm built')

    await chat.send('Remove again')
    await chat.request()
    await chat.call('chat.stop')
    expect(await chat.finish()).toEqual(['execute cancelled: rm built', '(cancelled)'])
    expect(chat.state()).toMatchObject({ requests: [], background: [] })
    expect(existsSync(join(rig.box.project, 'built'))).toBe(true)

    await chat.send('Fix')
    const [diff] = (await chat.answer('allow_once')).call.diffs
    expect([diff.oldText.trim(), diff.newText.trim()]).toEqual(['helo', 'hello'])
    expect(await chat.finish()).toContain('edit completed: a.txt')

    await chat.turn('Plan')
    const { items } = rig.liveSessions.record(chat.ref)
    expect(items.find(({ event }) => event?.type === 'plan').event.entries).toEqual([
      { content: 'Test', status: 'in_progress' },
    ])

    await chat.send('Delegate')
    expect((await chat.answer('allow_once')).subagent).toBe('Count')
    expect(await chat.finish()).toEqual(
      expect.arrayContaining(['subagent completed: Count', '  execute completed: touch counted']),
    )

    const child = rig.session({
      machine: '.',
      agent,
      sessionId: chat.rows().findLast((row) => row.childSessionId).childSessionId,
    })
    expect((await refusal(child.send('Aside'))).key).toBe(agent === 'claude' ? 'chat.subagent' : 'chat.noFolder')

    expect((await chat.turn('Fail')).at(-1)).toBe('(failed)')
    expect(JSON.stringify(chat.rows().slice(-2)).match(/Scripted failure/g)).toHaveLength(1)

    await chat.send('Hold')
    await soon(() => chat.lines().at(-1)).toBe('message: One ')
    await chat.send('Kept')
    await chat.call('chat.stop')
    expect(await chat.finish()).toEqual(['message: One ', '(cancelled)'])
    expect(chat.held('paused')).toEqual(['Kept'])

    await chat.send('Queue')
    await chat.send('Next')
    queued.open()
    await soon(() => chat.lines().slice(-3)).toEqual(['user: Next', 'message: You said: Next', '(completed)'])
    await chat.reaches('idle')
    expect(chat.held('paused')).toEqual(['Kept'])
    await chat.call('chat.run', { id: chat.state().messages[0].id })
    expect(await chat.finish()).toEqual(['message: You said: Kept', '(completed)'])

    await chat.send('Steer')
    await soon(() => chat.lines().at(-1)).toBe('message: Three ')
    await chat.send('Turn left', true)
    await soon(() => chat.lines()).toContain('user: Turn left')
    steered.open()
    expect(await chat.finish()).toEqual(['message: You said: Turn left', '(completed)'])

    await chat.call('chat.setOption', { id: planning, value: 'plan' })
    await chat.send('Propose')
    expect((await chat.answer('allow_once')).call).toMatchObject({
      kind: 'plan',
      prose: expect.stringContaining('# Steps'),
    })
    await chat.finish()
    expect(chat.state().options.find(({ id }) => id === planning).value).toBe('default')

    await chat.send('Ask')
    const { id, fields } = await chat.request()
    expect(fields[0].choices.map(({ name }) => name)).toEqual(expect.arrayContaining(['Red', 'Blue']))
    await chat.call('chat.answer', { id, answer: { type: 'accept', values: { [fields[0].id]: 'Blue' } } })
    await soon(() => JSON.stringify(rig.model.requests.at(-1).body)).toMatch(/(=|answer\\":)\\"Blue/)
    await chat.reaches('idle')
  })

  test('resumes with its model and mode, is listed, read, renamed, forked and handed over', async () => {
    const rig = await startLiveSessions({ asking: false })
    const chat = await rig.prepare(agent)
    await chat.call('chat.setOption', { id: 'mode', value: freer })
    await chat.call('chat.setOption', { id: 'model', value: model })
    await chat.turn('First')
    await chat.call('chat.setOption', { id: 'mode', value: asking })
    // No log has that mode yet. A Rejoin that starts now, as after a crash, does not go back to the freer one.
    await soon(() => rig.library.setup(chat.ref)).toMatchObject({ mode: freer })
    expect((await createLiveSessions(rig.host).setup(chat.ref)).mode).toBeUndefined()
    await chat.call('chat.disconnect')
    expect(chat.state()).toBeUndefined()
    expect(processesIn(rig.box.root)).toEqual([])
    expect(await rig.liveSessions.setup(chat.ref)).toMatchObject({ mode: asking })

    expect(await chat.turn('Second')).toEqual(['message: You said: Second', '(completed)'])
    expect(chat.lines()[0]).toBe('user: Second')
    expect([chat.option('mode').value, chat.option('model').value]).toEqual([asking, model])
    expect(rig.model.requests.findLast(({ wantsTitle }) => !wantsTitle).body.model).toContain(model)
    const { position } = rig.liveSessions.record(chat.ref)
    const said = (items) =>
      foldRows(items)
        .filter(({ type }) => type === 'user' || type === 'message')
        .map(line)
    const first = ['user: First', 'message: You said: First']
    const both = [...first, 'user: Second', 'message: You said: Second']
    expect(said((await rig.library.page(chat.ref, position)).items)).toEqual(first)

    // Claude Code writes its log a moment after it answers.
    await soon(async () => said((await rig.library.page(chat.ref)).items)).toEqual(both)
    await chat.call('chat.rename', { title: 'Renamed' })
    expect(await rig.liveSessions.list(agent)).toMatchObject([{ ...chat.ref, title: 'Renamed', cwd: rig.box.project }])
    expect(said(await rig.liveSessions.read(chat.ref))).toEqual(both)

    await chat.call('chat.setOption', { id: 'mode', value: freer })
    const fork = rig.session(await chat.call('chat.fork', { before: { id: 'unknown', text: 'Second', repeats: 0 } }))
    expect(fork.option('mode').value).toBe(freer)
    expect(said((await rig.library.page(fork.ref, rig.liveSessions.record(fork.ref).position)).items)).toEqual(first)
    await fork.turn('Other')
    const seen = JSON.stringify(
      rig.model.requests.findLast(({ prompt, wantsTitle }) => prompt === 'Other' && !wantsTitle).body,
    )
    expect([seen.includes('said: First'), seen.includes('said: Second')]).toEqual([true, false])

    expect(await chat.call('chat.handOver')).toMatch(
      new RegExp(`^cd ${rig.box.project} && ${agent} .*${chat.ref.sessionId}$`),
    )
    expect(await rig.library.holders(chat.ref)).toEqual([])
    await chat.call('chat.connect')
    expect(chat.option('mode').value).toBe(freer)
    await chat.call('chat.disconnect')

    renameSync(rig.box.project, `${rig.box.project}-moved`)
    for (const session of [chat, fork]) {
      expect(await refusal(session.send('Lost'))).toMatchObject({ remedies: ['locate-folder'] })
      expect(session.state()).toBeUndefined()
    }
  })

  test("applies the user's own setup, and shows and forces a command that runs on", async () => {
    const rig = await startLiveSessions({
      scenes: [
        { when: 'Shout', steps: [{ mcp: 'loud', tool: 'shout', input: { text: 'hey' } }] },
        { when: 'Allowed', steps: [{ shell: 'touch allowed', approval: true }] },
        { when: 'Serve', steps: [{ shell: 'touch serving; sleep 600', approval: true, background: true }] },
      ],
    })
    const { box } = rig
    const server = {
      command: process.execPath,
      args: [join(import.meta.dirname, '../../../../e2e/support/model/mcp-server.ts')],
    }
    const skill = '---\nname: tidy\ndescription: Tidies up\n---\nTidy up.\n'
    const hook = { async: false, command: 'echo Hooked context', timeout: 600, type: 'command' }
    const hooks = { UserPromptSubmit: [{ hooks: [hook] }] }
    if (agent === 'claude') {
      const state = JSON.parse(readFileSync(join(box.home, '.claude.json'), 'utf8'))
      box.write('.claude.json', JSON.stringify({ ...state, mcpServers: { loud: server } }))
      const permissions = { defaultMode: 'default', allow: ['mcp__loud__shout', 'Bash(touch allowed)'] }
      box.write('.claude/settings.json', JSON.stringify({ permissions, hooks }))
      box.write('.claude/skills/tidy/SKILL.md', skill)
    } else {
      const table = `\n[mcp_servers.loud]\ncommand = "${server.command}"\nargs = ["${server.args[0]}"]\nrequired = true\n`
      // What Codex notes once the user has trusted a hook: the hash of its JSON, with sorted keys.
      const file = box.write('.codex/hooks.json', JSON.stringify({ hooks }))
      const trusted = hash('sha256', JSON.stringify({ event_name: 'user_prompt_submit', hooks: [hook] }))
      const trust = `[hooks.state."${file}:user_prompt_submit:0:0"]\ntrusted_hash = "sha256:${trusted}"\n`
      appendFileSync(join(box.home, '.codex/config.toml'), table + trust)
      box.write('.codex/rules/default.rules', 'prefix_rule(pattern = ["touch", "allowed"], decision = "allow")\n')
      box.write('.codex/skills/tidy/SKILL.md', skill)
    }
    const chat = await rig.prepare(agent)
    await chat.turn('Shout')
    expect(chat.rows().findLast(({ type }) => type === 'tool_call')).toMatchObject({
      status: 'completed',
      output: 'HEY',
    })
    expect(await chat.turn('Allowed')).toContain('execute completed: touch allowed')
    expect(chat.state().commands.map(({ name }) => name.replace('$', ''))).toContain('tidy')
    expect(JSON.stringify(rig.model.requests).includes('Hooked context')).toBe(true)

    await chat.send('Serve')
    await chat.answer('allow_once')
    await chat.finish()
    expect(chat.state().background).toEqual(['touch serving; sleep 600'])
    await soon(() => existsSync(join(box.project, 'serving'))).toBe(true)
    const other = await rig.prepare(agent)
    expect(await chat.call('chat.neighbours')).toEqual(agent === 'claude' ? [other.ref] : [])
    await other.call('chat.disconnect')

    await chat.call('chat.force')
    expect(chat.state()).toMatchObject({ phase: { problem: { key: 'chat.forced' } }, background: [] })
    expect(processesIn(box.root)).toEqual([])
    expect((await chat.turn('Again')).slice(-2)).toEqual(['message: You said: Again', '(completed)'])

    const forcing = chat.call('chat.force')
    await chat.send('Meanwhile')
    await forcing
    await soon(() => chat.lines()).toContain('message: You said: Meanwhile')
    expect(JSON.stringify(await rig.call('agents.traffic'))).not.toContain(box.env.ANTHROPIC_API_KEY)
  })
})
