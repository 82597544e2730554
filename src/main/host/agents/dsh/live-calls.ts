/**
 * Tool calls as the wire and the log both report them, under one id. The wire is earlier and the log knows more, so
 * the wire says how far a call has come until the log has its result.
 */
import type { ToolCall } from '../../../../shared/items'
import { known } from '../../../../shared/rows'
import { describeCall, describeOutput } from './tools'

export class LiveCalls {
  readonly #onWire = new Set<string>()
  readonly #finishedInLog = new Set<string>()

  /** The adapter calls every tool `other`, and gives its name as the title. */
  fromWire(call: ToolCall): ToolCall | undefined {
    const { id, title, command, input, status, approval, images, startedAt, endedAt } = call
    if (this.#finishedInLog.has(id)) return undefined
    this.#onWire.add(id)
    const described = title && { name: title, ...describeCall(title, known({ ...input, command })) }
    const result = call.output === undefined ? undefined : describeOutput(call.output)
    const progress = { status: result?.exitCode ? 'failed' : status, approval, images, startedAt, endedAt }
    return known({ id, ...described, ...result, ...progress })
  }

  fromLog(call: ToolCall): ToolCall {
    const { status, startedAt: _, approval, ...details } = call
    if (status && status !== 'pending' && status !== 'running') this.#finishedInLog.add(call.id)
    if (this.#finishedInLog.has(call.id) || !this.#onWire.has(call.id)) return call
    return approval && approval !== 'asked' ? { ...details, approval } : details
  }
}
