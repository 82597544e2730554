/** Makes the rows of a v4 log, numbered and in dsh's shapes. */
import { randomUUID } from 'node:crypto'

export class RowMaker {
  /** Rows that `take` has not yet given out. */
  pending: Record<string, unknown>[] = []
  /** The numbers of the rows that the model sees. */
  nodes: number[] = []
  seq = 0
  turn = 0
  step = 0
  route = { provider: 'deepseek-official', model: 'deepseek-v4-flash' }
  now = () => Date.now()
  newId: () => string = randomUUID
  onRow?: (row) => void

  add(type: string, data: object, extra = {}) {
    const row = { type, seq: this.seq++, time: this.now(), data, ...extra }
    this.pending.push(row)
    this.onRow?.(row)
    return row
  }

  take() {
    return this.pending.splice(0)
  }

  message(role: string, content: string | object[], source: object) {
    const blocks = typeof content === 'string' ? [{ type: 'text', text: content }] : content
    return { id: this.newId(), role, content: blocks, source }
  }

  /** Queues a prompt and starts the turn that claims it. */
  startTurn(content: string | object[]) {
    const prompt = this.message('user', content, { kind: 'user' })
    this.add('agent/inbox/spliced', { target: 'next-turn', start: 0, inserted: [prompt] })
    this.add('turn/start', { turn: ++this.turn })
    this.add('agent/inbox/spliced', { target: 'next-turn', start: 0, removedCount: 1, inserted: [] })
    this.step = 0
    return prompt
  }

  startStep() {
    this.step++
    this.add('step/start', this.place)
  }

  get place() {
    return { turn: this.turn, step: this.step }
  }

  /** A turn up to its first request: the prompt, and for the first turn its context, model and title. */
  prompt(content: string | object[], { system = 'You are a coding agent.', title = true } = {}) {
    const prompt = this.startTurn(content)
    this.startStep()
    const first = this.turn === 1
    if (first) {
      const message = this.message('system', system, { kind: 'system-prompt' })
      this.surface('system/message', { ...this.place, message })
    }
    const { seq } = this.surface('user/message', prompt)
    if (!first) return
    this.inject('runtime-context', 'Current runtime context.')
    this.requestHeader('initial')
    const words = prompt.content.flatMap((block) => block.text?.split(/\s+/) ?? []).slice(0, 5)
    if (title) this.add('session/title', { title: words.join(' '), messageSeqs: [seq], source: { kind: 'fallback' } })
  }

  inject(kind: string, text: string, source = {}) {
    return this.surface('user/message', this.message('user', text, { kind, ...source }))
  }

  requestHeader(reason: string) {
    this.add('request/header', { header: { config: this.route, tools: [] }, reason })
    this.add('request/context', { ...this.route, contextWindow: 1_000_000 })
  }

  reply({ think = '', text = '', calls = [], ...rest }) {
    const content = [
      ...(think ? [{ type: 'reasoning', text: think }] : []),
      ...(text ? [{ type: 'text', text }] : []),
      ...calls.map(({ id, name, input }) => ({ type: 'tool-call', id, name, arguments: JSON.stringify(input) })),
    ]
    const message = this.message('assistant', content, { kind: 'model', ...this.route })
    const usage = { inputTokens: 180, outputTokens: 40, cacheReadTokens: 1024 + 220 * this.turn }
    return this.surface('assistant/message', { ...this.place, message, stream: [], usage, ...rest })
  }

  call({ id, name, input }) {
    this.add('tool/call', { ...this.place, callId: id, name, arguments: JSON.stringify(input) })
  }

  result(callId: string, { text, isError = false, ...rest }) {
    const message = { ...this.message('tool', text, { kind: 'tool', callId }), toolCallId: callId, isError }
    this.surface('tool/result', { ...this.place, message, ...rest })
  }

  nextStep() {
    this.add('step/end', this.place)
    this.startStep()
  }

  endTurn(reason: object = { kind: 'completed' }) {
    if (this.step > 0) this.add('step/end', this.place)
    this.add('turn/end', { turn: this.turn, reason })
  }

  /** A whole turn without tools, as one batch. */
  exchange(prompt: string, text: string) {
    this.prompt(prompt)
    this.reply({ text })
    this.endTurn()
    return this.take()
  }

  surface(type: string, data: object) {
    this.nodes.push(this.seq)
    return this.add(type, data, { surfaceOp: 'append' })
  }
}
