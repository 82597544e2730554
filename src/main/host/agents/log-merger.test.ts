import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { foldRows } from '../../../shared/fold'
import { loggedRowId } from '../../../shared/rows'
import { LogMerger } from './log-merger'

const event = (fields, parent?) => ({ type: 'event', event: fields, parent })
const chunk = (text) => event({ type: 'message_delta', id: 'local', text })
const call = (fields) => event({ type: 'tool_call', id: 'c', ...fields })
const prompt = { type: 'user', id: 'p', blocks: [{ type: 'text', text: 'Go' }] }
const end = event({ type: 'turn_result', id: 'p', stopReason: 'completed' })

/** `picks` says, step by step, whether the log is next. */
function merged(wire, log, picks: boolean[]) {
  const merger = new LogMerger()
  const items = merger.fromWire(prompt)
  for (const [heard, logged, order] = [[...wire, end], [...log], [...picks]]; heard.length + logged.length > 0;) {
    const isLog = heard.length === 0 || (logged.length > 0 && order.shift())
    items.push(...(isLog ? merger.fromLog(logged.shift()) : merger.fromWire(heard.shift())))
  }
  return foldRows([...items, ...merger.endTurn()])
    .filter((row) => row.text !== '')
    .slice(1)
}

const orders = await fc.sample(fc.array(fc.boolean(), { minLength: 12 }), { seed: 1, numRuns: 100 })

test('gives the log’s rows, once and in order, whichever source is ahead', () => {
  const wire = [
    chunk('I will '),
    chunk('run it.'),
    call({ kind: 'execute', command: 'make', title: 'Running make', status: 'pending' }),
    call({ status: 'completed', output: 'no <exit 2>' }),
    chunk('Help is '),
    chunk('done.'),
    chunk('It '),
    chunk('failed.'),
  ]
  const log = [
    event({ type: 'message', id: 'a', text: 'I will run it.' }),
    call({ kind: 'execute', command: 'make', status: 'pending' }),
    call({ status: 'failed', output: 'no', exitCode: 2 }),
    event({ type: 'message', id: 'b', text: 'Help is done.' }, 'c'),
    event({ type: 'message', id: 'd', text: 'It failed.' }),
  ]
  for (const picks of orders) {
    const rows = merged(wire, log, picks)
    const seen = (row) => [loggedRowId(row), row.parent, row.text, row.title, row.status, row.output]
    expect(rows.slice(0, -1).map(seen)).toEqual(foldRows(log).map(seen))
  }
})

test('shows an error that the wire sent as words as the turn’s failure', () => {
  const problem = { key: 'logs.turnFailed', values: { cause: '400 No' } }
  const log = [event({ type: 'turn_result', id: 'e', stopReason: 'failed', problem })]
  for (const picks of orders) {
    expect(merged([chunk('Error: 400 No')], log, picks)).toMatchObject([{ id: 'p', stopReason: 'failed', problem }])
  }
})

test('keeps text that only one source has, and drops an attempt that was given up', () => {
  const said = (text) => event({ type: 'message', id: 'a', text })
  const texts = (wire, log) => merged(wire, log, []).flatMap((row) => row.text ?? [])
  expect(texts([chunk('Only here.')], [])).toEqual(['Only here.'])
  expect(texts([], [said('Only there.')])).toEqual(['Only there.'])
  expect(texts([chunk('The ans'), chunk('The answer.')], [said('The answer.')])).toEqual(['The answer.'])
})
