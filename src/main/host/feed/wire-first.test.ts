import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { foldRows } from '../../../shared/fold'
import { eventItem } from '../agents/logs/items'
import { WireFirst } from './wire-first'

const wire = [
  { type: 'message_delta', id: 'abandoned', text: 'Half an' },
  { type: 'message_delta', id: 'kept', text: 'Looking' },
  { type: 'tool_call', id: 'run', command: 'ls', status: 'running' },
  { type: 'message_delta', id: 'local-1', text: 'A warning' },
  { type: 'message_delta', id: 'meanwhile', text: 'Waiting' },
  { type: 'tool_call', id: 'run', status: 'completed', exitCode: 0 },
  { type: 'tool_output_delta', id: 'run', text: 'two' },
  { type: 'compaction', id: 'live', status: 'completed' },
  { type: 'message_delta', id: 'stopped', text: 'On and' },
  { type: 'turn_result', id: 'turn', stopReason: 'cancelled' },
  { type: 'message_delta', id: 'next', text: 'Next' },
]

const log = [
  { type: 'message', id: 'kept', text: 'Looking' },
  { type: 'tool_call', id: 'run', command: 'ls', status: 'running' },
  { type: 'message', id: 'meanwhile', text: 'Waiting' },
  { type: 'tool_call', id: 'run', status: 'completed', output: 'one two' },
  { type: 'compaction', id: 'logged', status: 'completed' },
  { type: 'message', id: 'next', text: 'Next' },
]

test('the log corrects the wire in the same way, whichever is ahead', () => {
  const property = fc.property(fc.array(fc.boolean(), { minLength: 20 }), (order) => {
    const merger = new WireFirst(true)
    const fromWire = wire.map((event) => () => merger.fromWire(eventItem(event)))
    const fromLog = log.map((event) => () => merger.fromLog(eventItem(event)))
    const steps = [...order.flatMap((isWire) => (isWire ? fromWire : fromLog).splice(0, 1)), ...fromWire, ...fromLog]
    expect(foldRows(steps.flatMap((step) => step())).map((row) => row.text ?? row.output ?? row.logId)).toEqual([
      '',
      'Looking',
      'one two',
      'A warning',
      'Waiting',
      'logged',
      'On and',
      undefined,
      'Next',
    ])
  })
  return fc.assert(property, { seed: 1, numRuns: 300 })
})

/** The rows that each order of the two sources gives. */
function merged(wireEvents, logEvents, isWireAhead) {
  const merger = new WireFirst(true)
  const fromWire = () => wireEvents.flatMap((event) => merger.fromWire(eventItem(event)))
  const fromLog = () => logEvents.flatMap((event) => merger.fromLog(eventItem(event)))
  return foldRows(isWireAhead ? [...fromWire(), ...fromLog()] : [...fromLog(), ...fromWire()])
}

test.each([true, false])('a read is the command that the log has (wire ahead: %s)', (isWireAhead) => {
  const read = { type: 'tool_call', id: 'read', kind: 'read', status: 'completed' }
  const logged = { ...read, command: 'cat o.txt', paths: ['o.txt'], output: 'text', exitCode: 0 }
  expect(merged([{ ...read, paths: ['/code/o.txt'] }], [logged], isWireAhead)).toMatchObject([logged])
})

test.each([true, false])('a patch that only the log tells of is shown (wire ahead: %s)', (isWireAhead) => {
  const before = { type: 'message', id: 'before', text: 'Trying.' }
  const failed = { type: 'tool_call', id: 'call:0', kind: 'edit', status: 'failed', output: 'No such line' }
  expect(merged([before], [before, failed], isWireAhead)).toMatchObject([before, failed])
})

test('a file that was overwritten keeps the old text that its approval showed', () => {
  const call = (status, oldText) => {
    return { type: 'tool_call', id: 'add', kind: 'edit', status, diffs: [{ path: 'a', oldText, newText: 'new\n' }] }
  }
  const added = call('completed', null)
  expect(merged([call('pending', 'old\n'), added], [added], true)).toEqual([call('completed', 'old\n')])
})
