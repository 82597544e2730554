import { appendFileSync, readFileSync, renameSync, truncateSync, writeFileSync } from 'node:fs'
import { PassThrough } from 'node:stream'
import * as fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { frameOf, headerOf, writeLog } from '../../../../../e2e/support/dsh/files'
import { outline, scratchHome } from '../../../../../e2e/support/dsh/home'
import { RowMaker } from '../../../../../e2e/support/dsh/rows'
import { foldRows } from '../../../../shared/fold'
import { localRef } from '../../../../shared/session'
import { ItemRecord } from '../../acp/record'
import { Feed } from '../../feed/feed'
import { createLibrary } from '../../library/create'
import { eventItem } from '../logs/items'
import { Merger } from './merger'

const header = headerOf({ id: 's', cwd: '/work/app' })

/** The merger under its feed. `lines` gives what the window would show. */
async function attach({ env }, position?: string) {
  const ref = localRef('dsh', 's')
  const library = createLibrary(env)
  const sidePipe = new PassThrough()
  const record = Object.assign(new ItemRecord(), { position })
  const merge = (context) => new Merger({ ...context, sessionId: 's', sidePipe })
  const ignore = () => {}
  const feed = new Feed(
    { library, ref, record, logEnd: position, keepsLog: true, merge },
    { items: ignore, rewritten: ignore, taken: ignore, read: ignore },
  )
  onTestFinished(() => feed.close().then(library.close))
  await feed.catchUp()
  return {
    feed,
    async lines() {
      await feed.catchUp()
      const logged = record.position === undefined ? [] : (await library.page(ref, record.position)).items
      return outline(foldRows([...logged, ...record.items]))
    },
    send(text: string) {
      const message = { id: `sent ${text}`, at: 0, blocks: [{ type: 'text', text }] }
      feed.expect(message)
      feed.take([{ type: 'user', ...message }])
    },
    wire: (event) => feed.take([eventItem(event)]),
    tap: (line: object) => sidePipe.emit('data', `${JSON.stringify({ sessionId: 's', ...line })}\n`),
  }
}

test('however the log, the wire and the tap overtake each other, the transcript is the log’s', async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(fc.nat(2), { minLength: 60 }), async (order) => {
      const scratch = scratchHome()
      const path = writeLog(scratch.home, header, [])
      const live = await attach(scratch)
      const rows = new RowMaker()
      const call = { id: 'c', name: 'bash', input: { command: 'ls' } }
      rows.prompt('List')
      const first = rows.reply({ think: 'Hm.', text: 'Looking.', calls: [call] }).data.message.id
      rows.call(call)
      rows.add('approval/asked', { id: 'q', callId: 'c' })
      rows.add('approval/decided', { id: 'q', outcome: 'allowed-once' })
      rows.result('c', { text: 'a.txt' })
      const second = rows.reply({ text: 'One file.' }).data.message.id
      rows.endTurn()
      const attempt = (attemptId: string, text: string, last: object) => [
        { type: 'start', attemptId, turn: 1 },
        { type: 'message', attemptId, text },
        { attemptId, ...last },
      ]
      const sources = [
        rows.take().map((row) => () => (appendFileSync(path, frameOf([row])), live.feed.catchUp())),
        [
          { type: 'thought_delta', id: first, text: 'Hm.' },
          { type: 'message_delta', id: first, text: 'Looking.' },
          { type: 'tool_call', id: 'c', kind: 'other', title: 'bash', command: 'ls', status: 'running' },
          { type: 'tool_call', id: 'c', kind: 'other', status: 'pending', approval: 'asked' },
          { type: 'tool_call', id: 'c', status: 'running', approval: 'allowed' },
          { type: 'tool_call', id: 'c', kind: 'other', status: 'completed', output: 'a.txt' },
          { type: 'message_delta', id: second, text: 'One file.' },
          { type: 'turn_result', id: 'sent', stopReason: 'completed' },
        ].map((event) => () => live.wire(event)),
        [
          ...attempt('1', 'Lost', { type: 'failed' }),
          ...attempt('2', 'Looking.', { type: 'committed', messageId: first }),
          ...attempt('3', 'One file.', { type: 'committed', messageId: second }),
        ].map((line) => () => live.tap(line)),
      ]
      live.send('List')
      for (const source of order) await Promise.resolve(sources[source].shift()?.())
      for (const rest of sources.flat()) await Promise.resolve(rest())
      await live.feed.endTurn()
      expect(await live.lines()).toEqual(outline((await scratch.read('s')).rows))
      const shown = live.feed.record.rows().find((row) => row.id === 'c')
      expect(shown).toMatchObject({ kind: 'execute', command: 'ls', approval: 'allowed', output: 'a.txt' })
      await live.feed.close()
    }),
    { seed: 1, numRuns: 60 },
  )
})

test('an attempt streams, is dropped if it fails, and gives way to the committed message', async () => {
  const live = await attach(scratchHome())
  live.send('Hi')
  live.tap({ type: 'start', attemptId: 'a', turn: 1 })
  for (const text of ['Hel', 'lo']) live.tap({ type: 'message', attemptId: 'a', text })
  live.tap({ type: 'message', attemptId: 'a', text: ' from a subagent', sessionId: 'other' })
  expect(await live.lines()).toEqual(['> Hi', 'Hello'])
  live.tap({ type: 'failed', attemptId: 'a' })
  expect(await live.lines()).toEqual(['> Hi'])
  live.tap({ type: 'start', attemptId: 'b', turn: 1 })
  live.tap({ type: 'message', attemptId: 'b', text: 'Goo' })
  live.wire({ type: 'message_delta', id: 'm', text: 'Good day' })
  live.tap({ type: 'message', attemptId: 'b', text: 'd day' })
  expect(await live.lines()).toEqual(['> Hi', 'Good day'])
})

test('the log’s rows show once each, whatever happens to its file', async () => {
  const scratch = scratchHome()
  const rows = new RowMaker()
  const [seen, second, third, fourth] = ['Seen', 'Two', 'Three', 'Four'].map((text) => rows.exchange(text, '.'))
  const path = writeLog(scratch.home, header, [seen])
  const live = await attach(scratch, (await scratch.read('s')).pages.at(-1).end)
  const prompts = async () => (await live.lines()).filter((line) => line.startsWith('>') && line !== '> Seen')
  const sizeBefore = readFileSync(path).length

  appendFileSync(path, frameOf(second).subarray(0, -1))
  expect(await prompts()).toEqual([])
  appendFileSync(path, frameOf(second).subarray(-1))
  expect(await prompts()).toEqual(['> Two'])
  truncateSync(path, sizeBefore)
  expect(await prompts()).toEqual([])
  appendFileSync(path, frameOf([...second, ...third]))
  expect(await prompts()).toEqual(['> Two', '> Three'])
  writeFileSync(`${path}.tmp`, Buffer.concat([frameOf([header]), frameOf([seen, second, third, fourth].flat())]))
  renameSync(`${path}.tmp`, path)
  expect(await prompts()).toEqual(['> Two', '> Three', '> Four'])
})

test('a log that appears late, or as a new generation, is shown from its start', async () => {
  const scratch = scratchHome()
  const late = await attach(scratch)
  scratch.add({ ...header, version: 3 })
  const migrated = await attach(scratch, (await scratch.read('s')).pages.at(-1).end)
  expect([await late.lines(), await migrated.lines()]).toEqual([['! dsh.olderLog'], ['! dsh.olderLog']])
  scratch.add(header)
  const whole = outline((await scratch.read('s')).rows)
  expect([await late.lines(), await migrated.lines()]).toEqual([whole, whole])
})

test('the result waits for the log, which knows that a prompt was blocked', async () => {
  const scratch = scratchHome()
  const path = writeLog(scratch.home, header, [])
  const live = await attach(scratch)
  const rows = new RowMaker()
  rows.startTurn('Delete it')
  rows.endTurn({ kind: 'blocked' })
  live.send('Delete it')
  live.wire({ type: 'turn_result', id: 'sent', stopReason: 'completed' })
  const settled = live.feed.endTurn()
  expect(await live.lines()).toEqual(['> Delete it'])
  appendFileSync(path, frameOf(rows.take()))
  await settled
  expect(await live.lines()).toEqual(['> Delete it', '= blocked'])
})

test('past a corrupt frame the wire carries the turn, and a late end is not doubled', async () => {
  const scratch = scratchHome()
  const path = writeLog(scratch.home, header, [])
  const live = await attach(scratch)
  const rows = new RowMaker()
  live.send('Hi')
  rows.prompt('Hi')
  appendFileSync(path, frameOf(rows.take()))
  const { id } = rows.reply({ text: 'Hello' }).data.message
  appendFileSync(path, frameOf(rows.take()).fill(0, 30, 40))
  live.wire({ type: 'message_delta', id, text: 'Hello' })
  live.wire({ type: 'turn_result', id: 'sent', stopReason: 'completed' })
  await live.feed.endTurn()
  const expected = ['> Hi', '! dsh.damagedFrame', 'Hello', '= completed']
  expect(await live.lines()).toEqual(expected)
  rows.endTurn()
  appendFileSync(path, frameOf(rows.take()))
  expect(await live.lines()).toEqual(expected)
})
