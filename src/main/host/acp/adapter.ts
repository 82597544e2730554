/**
 * The connection to one adapter. It hands each update and request to the session that it is for, puts a time limit
 * on every question, and turns every error into a `Failure`.
 */
import * as acp from '@agentclientprotocol/sdk/unstable'
import { z } from 'zod'
import { version } from '../../../../package.json'
import { Failure, messageOf, type Problem, toProblem } from '../../../shared/problem'
import type { Launch } from '../agents/adapter'
import type { Agent } from '../agents/agent'
import { type AdapterProcess, type ProcessOptions, startProcess } from './adapter-process'
import { limits } from '../limits'
import type { Traffic } from './traffic'
import { holdsWithin, settlesWithin } from '../waiting'

/** Hears of one session and of its subagents. The signal aborts when the agent withdraws its request. */
export interface SessionListener {
  update(notification: acp.SessionNotification): void
  requests?: {
    permission(request: acp.RequestPermissionRequest, signal: AbortSignal): Promise<acp.RequestPermissionResponse>
    question(request: acp.CreateElicitationRequest, signal: AbortSignal): Promise<acp.CreateElicitationResponse>
  }
  quota?(pools: acp.QuotaPool[]): void
  /** The adapter can no longer be used. `ended` resolves with the whole cause, once all that it started is gone. */
  ending?(problem: Problem, ended: Promise<Problem>): void
}

export interface AdapterOptions extends ProcessOptions {
  /** False for an adapter that runs no session, and so has nowhere to ask the user anything. */
  interactive: boolean
}

const errorData = z.object({ details: z.string() })

export class Adapter {
  readonly agent: Agent
  readonly launch: Launch
  readonly process: AdapterProcess
  /** Rejects, once the process is gone, when the adapter could not be started. */
  readonly ready: Promise<acp.InitializeResponse>
  readonly #traffic: Traffic
  readonly #connection: acp.ClientConnection
  readonly #listeners = new Map<string, SessionListener>()
  /** Updates can overtake the answer that gives a new session's id. */
  #early: acp.SessionNotification[] = []
  #creating = 0
  /** It cannot close a session, so only its exit tells that all is written. */
  #savesOnExit = false
  #ending?: Promise<Problem>

  constructor(options: AdapterOptions) {
    this.agent = options.agent
    this.launch = options.launch
    this.#traffic = options.traffic
    this.process = startProcess(options)
    this.#connection = acp
      .client({ name: 'rejoin' })
      .onNotification('session/update', ({ params }) => this.#route(params))
      .onNotification('quota/status_update', ({ params }) => this.#each((listener) => listener.quota?.(params.pools)))
      .onRequest('session/request_permission', ({ params, signal }) => {
        return (
          this.#listeners.get(params.sessionId)?.requests?.permission(params, signal) ?? {
            outcome: { outcome: 'cancelled' },
          }
        )
      })
      .onRequest('elicitation/create', ({ params, signal }) => {
        const listener = 'sessionId' in params ? this.#listeners.get(String(params.sessionId)) : undefined
        return listener?.requests?.question(params, signal) ?? { action: 'cancel' }
      })
      .connect(this.process.stream)
    void this.process.exited.then((problem) => this.abort(problem))
    void this.#connection.closed.then(() => this.#disconnected())
    this.ready = this.#initialize(options.interactive)
  }

  get isRunning(): boolean {
    return this.#ending === undefined
  }

  hasOpen(sessionId: string): boolean {
    return this.#listeners.has(sessionId)
  }

  /** A session has one listener at a time, so this waits for a read of it to end. */
  async listen(sessionId: string, listener: SessionListener): Promise<void> {
    await holdsWithin(limits.open, async () => this.#claim(sessionId, listener))
  }

  forget(listener: SessionListener): void {
    for (const [id, candidate] of this.#listeners) if (candidate === listener) this.#listeners.delete(id)
  }

  /** Asks for a session whose id is not known yet. Its listener is made once it is, and misses no update. */
  async create<T extends { sessionId: string }, Listener extends SessionListener>(
    question: (agent: acp.ClientContext) => Promise<T>,
    listenerFor: (answer: T) => Listener,
  ): Promise<Listener> {
    this.#creating++
    try {
      const answer = await this.ask(question, limits.open)
      const listener = listenerFor(answer)
      this.#claim(answer.sessionId, listener)
      for (const notification of this.#early.splice(0)) this.#route(notification)
      return listener
    } finally {
      if (--this.#creating === 0) this.#early = []
    }
  }

  async ask<T>(question: (agent: acp.ClientContext) => Promise<T>, patience = limits.request): Promise<T> {
    const answer = question(this.#connection.agent)
    if (patience < Infinity && !(await settlesWithin(patience, answer))) {
      const values = { agent: this.agent.name, seconds: patience / 1000 }
      throw new Failure({ key: 'chat.silent', values, detail: this.process.lastWords(), remedies: ['retry'] })
    }
    try {
      return await answer.finally(() => this.#connection.signal.aborted || this.process.answered())
    } catch (error) {
      const problem = this.#connection.signal.aborted ? await this.#disconnected() : this.#explain(error)
      throw new Failure(problem, { cause: error })
    }
  }

  /** Lets the adapter exit by itself first. */
  async stop(): Promise<void> {
    await this.#end({ key: 'chat.released' }, this.#savesOnExit ? limits.release : limits.exit)
  }

  /** Ends the adapter at once. Its sessions are told `problem`, unless it was ending already. */
  abort(problem: Problem): Promise<Problem> {
    return this.#end(problem, 0)
  }

  #end(problem: Problem, patience: number): Promise<Problem> {
    if (this.#ending) return this.#ending
    const ended = (this.#ending = this.process.end(patience).then(() => {
      this.#connection.close()
      return { ...problem, detail: problem.detail ?? this.process.lastWords() }
    }))
    this.#each((listener) => listener.ending?.(problem, ended))
    return ended
  }

  async #disconnected(): Promise<Problem> {
    // When the output ends, the exit that tells why is usually a moment away.
    await settlesWithin(limits.terminate, this.process.exited)
    return this.abort({ key: 'chat.hungUp', values: { agent: this.agent.name }, remedies: ['reconnect'] })
  }

  async #initialize(interactive: boolean): Promise<acp.InitializeResponse> {
    const request: acp.InitializeRequest = {
      protocolVersion: acp.PROTOCOL_VERSION,
      clientInfo: { name: 'rejoin', title: 'Rejoin', version },
      clientCapabilities: {
        auth: { terminal: true },
        elicitation: interactive ? { form: {}, url: {} } : undefined,
        subagents: {},
        plan: {},
        session: { compaction: {}, notices: {}, cursors: {}, configOptions: { boolean: {} } },
        _meta: { terminal_output: true },
      },
    }
    try {
      const answer = await this.ask((agent) => agent.request('initialize', request), limits.handshake)
      this.#savesOnExit = !answer.agentCapabilities?.sessionCapabilities?.close
      if (answer.protocolVersion === acp.PROTOCOL_VERSION) return answer
      const values = { agent: this.agent.name, version: String(answer.protocolVersion) }
      throw new Failure({ key: 'chat.otherProtocol', values, remedies: ['settings'] })
    } catch (error) {
      throw new Failure(await this.abort(toProblem(error)), { cause: error })
    }
  }

  #claim(sessionId: string, listener: SessionListener): boolean {
    return !this.#listeners.has(sessionId) && Boolean(this.#listeners.set(sessionId, listener))
  }

  #route(notification: acp.SessionNotification): void {
    const listener = this.#listeners.get(notification.sessionId)
    if (listener) {
      const { update } = notification
      if (update.sessionUpdate === 'subagent_update') this.#claim(update.sessionId, listener)
      listener.update(notification)
    } else if (this.#creating > 0) this.#early.push(notification)
  }

  #each(tell: (listener: SessionListener) => void): void {
    for (const listener of new Set(this.#listeners.values())) tell(listener)
  }

  #explain(error: unknown): Problem {
    const { code, data } = error instanceof acp.RequestError ? error : { code: undefined, data: undefined }
    const message = messageOf(error).replace(/^Internal error(: |$)/, '')
    const details = errorData.safeParse(data).data?.details ?? ''
    const text = this.#traffic.redact((message.includes(details) ? message : `${message}\n${details}`).trim())
    const values = { agent: this.agent.name }
    const explained = this.agent.explain?.({ code, text, data })
    if (explained) return { ...explained, values: { ...values, ...explained.values } }
    if (code === -32000) return { key: 'chat.signedOut', values, detail: text, remedies: ['sign-in'] }
    if (code === -32002) return { key: 'chat.sessionGone', values, detail: text }
    return { key: 'chat.refused', values, detail: text || messageOf(error), remedies: ['retry'] }
  }
}
