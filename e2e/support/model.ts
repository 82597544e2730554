/**
 * A scripted model on the loopback address, for the real agents and the dsh stand-in.
 * Scenes are matched on what the prompt says, never on the order of requests.
 *
 *     const model = await startModel([
 *       { when: 'Build', steps: [{ text: 'Building.', shell: 'touch built', approval: true }, { text: 'Built.' }] },
 *     ])
 *
 * A prompt that matches no scene is answered with "You said: <prompt>". A session's title is its first prompt.
 */
import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import * as consume from 'node:stream/consumers'
import { dsh } from './dsh/dialect.ts'
import { completions } from './model/completions.ts'
import { gemini } from './model/gemini.ts'
import { messages } from './model/messages.ts'
import { responses } from './model/responses.ts'
import type { Action, Dialect, Question, Reply, Scene, Step } from './model/script.ts'

export type { Scene, Step }

export interface ModelRequest extends Question {
  path: string
  /** As the agent sent it. */
  body: unknown
}

export type Model = Awaited<ReturnType<typeof startModel>>

const dialects: Record<string, Dialect> = {
  '/v1/messages': messages,
  '/v1/responses': responses,
  '/v1/chat/completions': completions,
  '/v1beta/models': gemini,
  '/dsh': dsh,
}

const oneToken = JSON.stringify({ type: 'message', content: [], usage: { input_tokens: 1, output_tokens: 1 } })

/** Put `opened` among a step's chunks to hold the reply there until `open` is called. */
export function gate(): { opened: Promise<void>; open(): void } {
  const { promise, resolve } = Promise.withResolvers<void>()
  return { opened: promise, open: resolve }
}

export async function startModel(scenes: Scene[] = []) {
  const script = [...scenes]
  const requests: ModelRequest[] = []
  /** What follows each tool call, by the call's id. */
  const sequels = new Map<string, Reply[]>()

  function repliesTo({ prompt, answeredCall, wantsTitle, cwd }: Question, dialect: Dialect, body): Reply[] {
    if (wantsTitle) return [{ text: [titleFor(prompt, dialect)] }]
    if (prompt === undefined) return sequels.get(answeredCall ?? '') ?? []
    const scene = script.find(({ when }) => (typeof when === 'string' ? prompt.includes(when) : when.test(prompt)))
    const { steps = [{ text: `You said: ${prompt.slice(0, 200)}` }] } = scene ?? {}
    return (typeof steps === 'function' ? steps(prompt) : steps).flatMap(
      ({ think, text, pace, error, call, ...action }) => {
        const [first, ...rest] = Object.keys(action).length > 0 ? dialect.replies(action as Action, cwd, body) : []
        return [{ think, text, pace, error, call, ...first }, ...rest]
      },
    )
  }

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = request.url?.split('?')[0] ?? ''
    const dialect = dialects[path.replace(/\/[^/]*:\w+$/, '')]
    if (!dialect || request.method !== 'POST') return refuse(response, { status: 404, message: 'Not found' })
    const body = JSON.parse(await consume.text(request))
    // Claude Code checks a model's name by asking it for one token.
    if (body.max_tokens === 1) return void response.setHeader('content-type', 'application/json').end(oneToken)
    const question = dialect.read(body)
    const whole = dialect.whole?.(question.wantsTitle ? titleFor(question.prompt, dialect) : 'Noted.', body, path)
    if (whole) return void response.setHeader('content-type', 'application/json').end(JSON.stringify(whole))
    requests.push({ ...question, path, body })
    const [reply = { text: 'Done.' }, ...rest] = repliesTo(question, dialect, body)
    if (reply.error) return refuse(response, reply.error)
    const serial = randomBytes(8).toString('hex')
    const ids = { reply: serial, call: `call_${serial}` }
    if (reply.call) sequels.set(ids.call, rest)
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    for await (const event of dialect.events(reply, ids, body.model)) {
      if (response.destroyed) return
      if (event.type) response.write(`event: ${event.type}\n`)
      response.write(`data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`)
    }
    response.end()
  }

  const server = createServer((request, response) => {
    answer(request, response).catch((error) => {
      if (!request.readableAborted) console.error('The scripted model failed:', error)
      response.destroy()
    })
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    /** Every request so far, oldest first. */
    requests,
    /** Adds scenes, which win over earlier ones. */
    add(...more: Scene[]): void {
      script.unshift(...more)
    },
    async close(): Promise<void> {
      server.closeAllConnections()
      await new Promise((resolve) => server.close(resolve))
    },
  }
}

function titleFor(prompt: string | undefined, dialect: Dialect): string {
  const title = prompt?.slice(0, 60) ?? 'Scripted session'
  return dialect.title?.(title) ?? JSON.stringify({ title })
}

function refuse(response: ServerResponse, { status, message }: NonNullable<Reply['error']>): void {
  response.writeHead(status, { 'content-type': 'application/json', 'x-should-retry': 'false' })
  response.end(JSON.stringify({ type: 'error', error: { type: 'invalid_request_error', message } }))
}
