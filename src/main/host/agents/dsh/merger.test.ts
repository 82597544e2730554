import { appendFileSync, readFileSync, renameSync, truncateSync, writeFileSync } from 'node:fs'
import { PassThrough } from 'node:stream'
import * as fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { frameOf, headerOf, writeLog } from '../../../../../e2e/support/dsh/files'
import { outline, scratchHome } from '../../../../../e2e/support/dsh/home'
import { RowMaker } from '../../../../../e2e/support/dsh/rows'
import { foldRows } from '../../../../shared/fold'
import { eventItem } from '../logs/items'
import { Merger } from './merger'

const header = headerOf({ id: 's', cwd: '/work/app' })

async function attach({ env }, position?: string) {
  const items = []
  const sidePipe = new PassThrough()
  const merger = new Merger({
    sessionId: 's',
    env,
    position,
    sidePipe,
    showMode() {},
    emit: (more) => items.push(...more),
  })
  onTestFinished(() => merger.close())
  await merger.settle()
  return {
    merger,
    items,
    lines: () => (merger.take([]), outline(foldRows(items))),
    send: (text: string) => merger.take([{ type: 'user', id: `sent ${text}`, blocks: [{ type: 'text', text }] }]),
    wire: (event) => merger.take([eventItem(event)]),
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
        rows.take().map((row) => () => (appendFileSync(path, frameOf([row])), live.merger.take([]))),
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
      for (const source of order) sources[source].shift()?.()
      for (const rest of sources.flat()) rest()
      await live.merger.settle()
      expect(live.lines()).toEqual(outline((await scratch.read('s')).rows))
      const shown = foldRows(live.items).find((row) => row.id === 'c')
      expect(shown).toMatchObject({ kind: 'execute', command: 'ls', approval: 'allowed', output: 'a.txt' })
      live.merger.close()
    }),
    { seed: 1, numRuns: 60 },
  )
})

test('a draft streams, is dropped with its attempt, and gives way to the committed message', async () => {
  const live = await attach(scratchHome())
  live.send('Hi')
  live.tap({ type: 'start', attemptId: 'a', turn: 1 })
  for (const text of ['Hel', 'lo']) live.tap({ type: 'message', attemptId: 'a', text })
  live.tap({ type: 'message', attemptId: 'a', text: ' from a subagent', sessionId: 'other' })
  expect(live.lines()).toEqual(['> Hi', 'Hello'])
  live.tap({ type: 'failed', attemptId: 'a' })
  expect(live.lines()).toEqual(['> Hi'])
  live.tap({ type: 'start', attemptId: 'b', turn: 1 })
  live.tap({ type: 'message', attemptId: 'b', text: 'Goo' })
  live.wire({ type: 'message_delta', id: 'm', text: 'Good day' })
  live.tap({ type: 'message', attemptId: 'b', text: 'd day' })
  expect(live.lines()).toEqual(['> Hi', 'Good day'])
})

test('the tail shows each new row once, whatever happens to the file', async () => {
  const scratch = scratchHome()
  const rows = new RowMaker()
  const [seen, second, third, fourth] = ['Seen', 'Two', 'Three', 'Four'].map((text) => rows.exchange(text, '.'))
  const path = writeLog(scratch.home, header, [seen])
  const live = await attach(scratch, (await scratch.store.page(await scratch.store.locate('s'))).end)
  const prompts = () => live.lines().filter((line) => line.startsWith('>'))
  const sizeBefore = readFileSync(path).length

  appendFileSync(path, frameOf(second).subarray(0, -1))
  expect(prompts()).toEqual([])
  appendFileSync(path, frameOf(second).subarray(-1))
  expect(prompts()).toEqual(['> Two'])
  truncateSync(path, sizeBefore)
  expect(prompts()).toEqual(['> Two'])
  appendFileSync(path, frameOf([...second, ...third]))
  expect(prompts()).toEqual(['> Two', '> Three'])
  writeFileSync(`${path}.tmp`, Buffer.concat([frameOf([header]), frameOf([seen, second, third, fourth].flat())]))
  renameSync(`${path}.tmp`, path)
  expect(prompts()).toEqual(['> Two', '> Three', '> Four'])
  expect(live.items.filter(({ type }) => type === 'user')).toHaveLength(3)
})

test('a log that appears late, or as a new generation, is shown from its start', async () => {
  const scratch = scratchHome()
  const late = await attach(scratch)
  scratch.add({ ...header, version: 3 })
  const migrated = await attach(scratch, (await scratch.store.page(await scratch.store.locate('s'))).end)
  expect([late.lines(), migrated.lines()]).toEqual([[], []])
  scratch.add(header)
  const whole = outline((await scratch.read('s')).rows)
  expect([late.lines(), migrated.lines()]).toEqual([whole, whole])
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
  const settled = live.merger.settle()
  expect(live.lines()).toEqual(['> Delete it'])
  appendFileSync(path, frameOf(rows.take()))
  await settled
  expect(live.lines()).toEqual(['> Delete it', '= blocked'])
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
  await live.merger.settle()
  const expected = ['> Hi', '! dsh.damagedFrame', 'Hello', '= completed']
  expect(live.lines()).toEqual(expected)
  rows.endTurn()
  appendFileSync(path, frameOf(rows.take()))
  expect(live.lines()).toEqual(expected)
})
