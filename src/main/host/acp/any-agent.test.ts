/** Agents that Rejoin knows only through ACP, and those that the machine lacks. */
import { chmodSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { startHostIn } from '../../../../e2e/support/host'
import { refusal, soon } from '../../../../e2e/support/live-sessions'
import { createSandbox } from '../../../../e2e/support/sandbox'
import { localRef } from '../../../shared/session'
import { settings } from '../../../shared/settings'

function sandboxWith(...flags) {
  const box = createSandbox({ agents: false })
  onTestFinished(box.remove)
  const args = [join(import.meta.dirname, '../../../../e2e/support/plain-adapter.ts'), ...flags]
  const customAgents = [{ id: 'plain', name: 'Plain', command: process.execPath, args }]
  box.write('rejoin/settings.json', JSON.stringify({ customAgents }))
  const read = (name) => readFileSync(join(box.home, name), 'utf8')
  return { box, read, starts: () => read('starts').trim().split('\n') }
}

async function begin(host, text, cwd?) {
  const ref = await host.begin('plain', cwd)
  await host.send(ref, text)
  await host.rests(ref)
  return ref
}

test('an agent that lists by folder is asked about each trusted one, and about no other', async () => {
  const { box, read, starts } = sandboxWith()
  const [gone, trusted, untrusted] = ['gone', 'trusted', 'untrusted'].map((name) => join(box.home, name))
  for (const folder of [trusted, untrusted]) mkdirSync(folder)
  const row = { type: 'user', uuid: 'u', cwd: untrusted, message: { role: 'user', content: 'Hello' } }
  box.write('.claude/projects/any/aaaaaaaa-0000-4000-8000-000000000000.jsonl', `${JSON.stringify(row)}\n`)
  box.write(
    'rejoin/trust.json',
    JSON.stringify({ folders: [gone, trusted].map((folder) => ({ agent: 'plain', folder })) }),
  )
  const elsewhere = { cwd: trusted, prompts: ['From a terminal'] }
  box.write('plain.json', JSON.stringify({ elsewhere, unasked: { cwd: untrusted, prompts: ['Unasked'] } }))
  let host = startHostIn(box)
  const titles = async () => (await host.listed('plain')).map(({ title }) => title).sort((a, b) => a.localeCompare(b))
  await soon(titles).toEqual(['From a terminal'])
  const ref = await begin(host, 'Begun here')
  await soon(() => read('rejoin/begun.json')).not.toContain(ref.sessionId)
  expect(await titles()).toEqual(['Begun here', 'From a terminal'])
  await host.call('host.shutdown')

  host = startHostIn(box)
  await soon(titles).toEqual(['Begun here', 'From a terminal'])
  expect(new Set(starts())).toEqual(new Set([box.home, box.project]))
  box.write('plain.json', JSON.stringify({ elsewhere }))
  await host.call('sessions.refresh')
  expect(await titles()).toEqual(['From a terminal'])
})

test('a session of an agent that cannot list is found by its id after a restart, and none of its text is stored', async () => {
  const { box, read, starts } = sandboxWith('no-list')
  let host = startHostIn(box)
  await host.begin('plain')
  const ref = await begin(host, 'A secret')
  await host.call('chat.disconnect', ref)
  expect(await host.lines(ref)).toContain('message: The small model heard: A secret')
  await host.call('host.shutdown')
  expect(JSON.parse(read('rejoin/begun.json'))).toEqual({
    version: 1,
    sessions: [{ agent: 'plain', cwd: box.project, sessionId: ref.sessionId }],
  })

  host = startHostIn(box)
  expect(await host.call('session.find', { sessionId: ref.sessionId })).toMatchObject({ ...ref, cwd: box.project })
  await soon(async () => (await host.call('sessions.list')).hints.plain).toMatchObject({ key: 'chat.cannotList' })
  const started = starts().length
  expect(await refusal(host.lines(ref))).toMatchObject({ key: 'chat.cannotRead', remedies: ['connect'] })
  expect(starts()).toHaveLength(started)
  await host.call('chat.connect', ref)
  expect(await host.lines(ref)).toEqual(['user: A secret', 'message: Earlier: A secret'])
  expect(await host.listed('plain')).toMatchObject([{ title: 'A secret' }])
})

test('a session that cannot be read does not end the process that reads the others', async () => {
  const { box, starts } = sandboxWith('reads')
  const sessions = Object.fromEntries(['a', 'b'].map((id) => [id, { cwd: box.home, prompts: [id] }]))
  box.write('plain.json', JSON.stringify(sessions))
  const host = startHostIn(box)
  await soon(() => host.listed('plain')).toHaveLength(2)
  box.write('plain.json', JSON.stringify({ b: sessions.b }))
  expect(await refusal(host.lines(localRef('plain', 'a')))).toMatchObject({ key: 'chat.sessionGone' })
  expect(await host.lines(localRef('plain', 'b'))).toEqual(['user: b', 'message: Earlier: b'])
  expect(starts()).toHaveLength(1)
})

test('a built-in agent is offered once its program, its files or a command for it are there', async () => {
  const box = createSandbox({ agents: false })
  onTestFinished(box.remove)
  const host = startHostIn(box)
  const offered = async () => (await host.call('agents.list')).agents.map(({ id }) => id).slice(3)
  expect(await offered()).toEqual([])
  await host.call('sessions.refresh')
  expect((await host.call('sessions.list')).hints).toEqual({})

  writeFileSync(join(box.bin, 'opencode'), '')
  chmodSync(join(box.bin, 'opencode'), 0o755)
  expect(await offered()).toEqual(['opencode'])
  box.write('.gemini/tmp/project/chats/.keep', '')
  expect(await offered()).toEqual(['opencode', 'gemini'])
  await host.call('host.configure', settings.parse({ commands: { copilot: { command: 'npx' } } }))
  expect(await offered()).toEqual(['opencode', 'gemini', 'copilot'])
})
