/** Adapters that Rejoin installed, and logins, without the sandbox's Node or adapter on PATH. */
import { readFileSync, realpathSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { electronPath } from '../../../../bin/electron.js'
import { refusal, soon, startLiveSessions } from '../../../../e2e/support/live-sessions'
import { builtInAgents } from '../agents'

const electron = electronPath()
const programs = join(import.meta.dirname, '../../../../node_modules/.bin')

test.each(['claude', 'codex'])("%s runs on Electron's Node, which its commands do not inherit", async (agent) => {
  const { program, package: tested } = builtInAgents.find(({ id }) => id === agent)
  const rig = await startLiveSessions({
    scenes: [{ when: 'Look', steps: [{ shell: 'touch seen; echo "[$ELECTRON_RUN_AS_NODE]"', approval: true }] }],
    host: { installedAdapter: async () => realpathSync(join(programs, program)) },
  })
  for (const name of ['node', program]) rmSync(join(rig.box.bin, name))
  rig.box.env.ELECTRON_RUN_AS_NODE = '1'
  const { execPath } = process
  process.execPath = electron
  onTestFinished(() => void (process.execPath = execPath))

  const chat = await rig.prepare(agent)
  await chat.send('Look')
  await chat.answer('allow_once')
  await chat.finish()
  expect(
    chat
      .rows()
      .find(({ type }) => type === 'tool_call')
      .output.trim(),
  ).toBe('[]')
  const status = await rig.call('agents.status', { agent })
  expect(status).toMatchObject({ source: 'installed', version: tested.version, login: 'signed-in' })
})

test('a signed-out Codex takes a key, which only Codex keeps', async () => {
  const rig = await startLiveSessions()
  const config = readFileSync(join(rig.box.home, '.codex/config.toml'), 'utf8')
  rig.box.write('.codex/config.toml', config.replace(/env_key = .*/, 'requires_openai_auth = true'))
  expect(await refusal(rig.prepare('codex'))).toMatchObject({ key: 'chat.signedOut', remedies: ['sign-in'] })
  const { login, signInMethods } = await rig.call('agents.status', { agent: 'codex' })
  expect([login, signInMethods.map(({ needsKey }) => needsKey)]).toEqual(['signed-out', [true, false]])

  await rig.call('agents.signIn', { agent: 'codex', method: 'api-key', key: 'a-made-up-key' })
  expect(await (await rig.prepare('codex')).turn('Hello')).toContain('message: You said: Hello')
  expect(JSON.stringify(await rig.call('agents.traffic'))).not.toContain('a-made-up-key')
})

test('a signed-out Claude gives the prompt back, and takes it once there is a login', async () => {
  const rig = await startLiveSessions()
  const { ANTHROPIC_API_KEY } = rig.box.env
  delete rig.box.env.ANTHROPIC_API_KEY
  const chat = await rig.prepare('claude')
  await chat.turn('Hello')
  expect(chat.returned()).toMatchObject([{ problem: { remedies: ['sign-in'] } }])
  await chat.call('chat.withdraw', { id: chat.returned()[0].id })
  await soon(() => rig.library.end(chat.ref)).toBeDefined()

  Object.assign(rig.box.env, { ANTHROPIC_API_KEY })
  expect(await chat.turn('Hello')).toContain('message: You said: Hello')
})
