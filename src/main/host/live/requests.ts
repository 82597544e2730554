/** Carries an agent's requests to the user, and their answers back. A request that gets no answer is cancelled. */
import { randomUUID } from 'node:crypto'
import type * as acp from '@agentclientprotocol/sdk/unstable'
import type { OpenRequest } from '../../../shared/live'
import type { Answer } from '../../../shared/ipc/chat'
import type { ChatStreamEvent } from '../../../shared/items'
import { toRequest } from '../acp/forms'
import { fields } from '../agents/logs/json'
import { previewEdits } from './edit-preview'
import type { AgentSession } from './agent-session'

type Session = Pick<AgentSession, 'transcriber' | 'record' | 'facts' | 'adapter' | 'show' | 'shown' | 'tell'>

export class Requests {
  readonly #session: Session
  readonly #replies = new Map<string, (answer?: Answer) => void>()
  #closed = false

  constructor(session: Session) {
    this.#session = session
  }

  async permission(request: acp.RequestPermissionRequest, signal: AbortSignal): Promise<acp.RequestPermissionResponse> {
    const { transcriber, record, facts, adapter } = this.#session
    const { sessionId, toolCall } = request
    const show = (...events: ChatStreamEvent[]) => this.#session.show(transcriber.place(events, sessionId))
    const callId = toolCall.toolCallId
    const [asked] = transcriber.calls.update({ ...toolCall, status: 'pending' }, false)
    show(asked, transcriber.calls.note({ id: callId, approval: 'asked' }))

    // The request can leave out all that earlier updates have said of the call.
    await this.#session.shown()
    const row = record.row(`tool_call:${callId}`)
    const told = row?.type === 'tool_call' ? row : asked
    const { editedText } = adapter.agent
    const edited = editedText && ((current: string) => editedText(fields(toolCall.rawInput), current))
    const call = { ...told, diffs: told.diffs && (await previewEdits(told.diffs, facts.cwd ?? '', edited)) }
    if (call.diffs) show(transcriber.calls.note({ id: callId, diffs: call.diffs }))
    const options = request.options.map(({ optionId: id, name, kind }) => ({ id, name, kind }))
    const subagent = transcriber.subagentTitle(sessionId)
    const answer = await this.#ask({ id: randomUUID(), type: 'permission', call, options, subagent }, signal)

    const chosen = options.find(({ id }) => answer?.type === 'option' && id === answer.optionId)
    if (!chosen) return { outcome: { outcome: 'cancelled' } }
    show(transcriber.calls.answered(callId, chosen.kind.startsWith('allow')))
    return { outcome: { outcome: 'selected', optionId: chosen.id } }
  }

  async question(question: acp.CreateElicitationRequest, signal: AbortSignal): Promise<acp.CreateElicitationResponse> {
    const request = toRequest(randomUUID(), question)
    const answer = request && (await this.#ask(request, signal))
    if (answer?.type !== 'accept') return { action: answer ? 'decline' : 'cancel' }
    return request?.type === 'form' ? { action: 'accept', content: answer.values } : { action: 'accept' }
  }

  reply(id: string, answer?: Answer): void {
    this.#replies.get(id)?.(answer)
    this.#replies.delete(id)
  }

  close(): void {
    this.#closed = true
    for (const id of this.#replies.keys()) this.reply(id)
  }

  async #ask(request: OpenRequest, signal: AbortSignal): Promise<Answer | undefined> {
    if (signal.aborted || this.#closed) return undefined
    signal.addEventListener('abort', () => this.#session.tell({ type: 'unasked', id: request.id }))
    return new Promise((resolve) => {
      this.#replies.set(request.id, resolve)
      this.#session.tell({ type: 'asked', request })
    })
  }
}
