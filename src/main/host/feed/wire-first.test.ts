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
