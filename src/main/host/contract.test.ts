/** The host contract is plain data, so the desktop works the same with a host that is behind lines of JSON. */
import { createInterface } from 'node:readline'
import { PassThrough } from 'node:stream'
import { afterAll, expect, onTestFinished, test, vi } from 'vitest'
import { refusal, soon, wayward } from '../../../e2e/support/live-sessions'
import { createSandbox } from '../../../e2e/support/sandbox'
import { sessionKey, thisMachine } from '../../shared/session'
import { settings as schema } from '../../shared/settings'
import { Machines } from '../desktop/machines'
import { startHost } from '.'
import { Client, serve } from './rpc'

// Only the bundler can make threads.
vi.mock('./doctor/worker?nodeWorker', () => ({ default: undefined }))
vi.mock('./inspector/worker?nodeWorker', () => ({ default: undefined }))
vi.mock('./workspace/file-worker?nodeWorker', () => ({ default: undefined }))
vi.mock('./library/remote', async () => {
  const { createLibrary } = await import('./library/create')
  return { remoteLibrary: () => createLibrary({ HOME: box.home }) }
})

const box = createSandbox({ agents: false })
afterAll(box.remove)

const portOver = (input, output) => ({
  post: (message) => output.write(`${JSON.stringify(message)}\n`),
  listen: (receive) => createInterface({ input }).on('line', (line) => receive(JSON.parse(line))),
})

test('trusting, chatting, reading and removing an agent, over lines of JSON', async () => {
  const [up, down] = [new PassThrough(), new PassThrough()]
  const environment = Promise.resolve({ variables: box.env, whole: true })
  serve(portOver(up, down), startHost({ folder: box.root, settings: schema.parse(wayward()), environment }))
  const client = new Client(portOver(down, up))
  const machines = new Machines()
  machines.add(thisMachine, {
    call: (name, input) => client.call('call', name, input),
    listen: (listener) => client.subscribe('listen', [listener]),
  })
  onTestFinished(() => machines.call('host.shutdown'))

  const place = { agent: 'wayward', cwd: box.project }
  expect(await refusal(machines.call('chat.prepare', place))).toMatchObject({ key: 'trust.needed' })
  await machines.call('trust.grant', place)
  const ref = await machines.call('chat.prepare', place)
  const file = { type: 'file', name: 'only-once.txt' }
  const heard = []
  machines.events.on('event', (event) => event.name === 'chat.changed' && heard.push(event))
  await machines.call('chat.send', { ...ref, id: 'a', blocks: [{ type: 'text', text: 'ignore' }] })
  await machines.call('chat.send', { ...ref, id: 'b', blocks: [file] })
  await machines.call('chat.stop', ref)
  await soon(() => machines.states.get(sessionKey(ref)).messages).toMatchObject([{ status: 'paused', blocks: [file] }])
  expect([...machines.states.values()]).toEqual(await machines.call('chat.states'))
  expect(JSON.stringify(heard).match(/only-once/g)).toHaveLength(1)
  expect(machines.sessions.get(sessionKey(ref))).toMatchObject({ title: 'ignore' })
  expect(await machines.call('session.markdown', { ...ref, language: 'en' })).toContain('Not listening')
  expect(await refusal(machines.call('chat.stop', { ...ref, machine: 'other' }))).toMatchObject({
    key: 'desktop.unknownMachine',
  })

  await machines.call('host.configure', schema.parse({}))
  expect(machines.states.get(sessionKey(ref))).toMatchObject({
    phase: { kind: 'closed' },
    messages: [{ status: 'returned' }],
  })
})

test('no session counts as gone while the login shell may have hidden its store', async () => {
  for (const whole of [true, false]) {
    const environment = Promise.resolve({ variables: box.env, whole })
    const host = startHost({ folder: box.root, settings: schema.parse({}), environment })
    expect(await host.call('session.isGone', { machine: thisMachine, agent: 'claude', sessionId: 'one' })).toBe(whole)
    await host.call('host.shutdown')
  }
})
