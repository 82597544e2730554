/**
 * A dsh plugin that passes a reply's tokens to Rejoin as they are made: JSON lines, on file descriptor 3.
 * It runs inside dsh, so it never throws, never waits, never keeps the process alive and never writes to stdout.
 */
import { fstatSync } from 'node:fs'
import { Socket } from 'node:net'

export const name = 'rejoin-tap'

const descriptor = 3

/** Past this, Rejoin has stopped reading. The committed messages still reach it over ACP. */
const maxBacklogBytes = 8 * 2 ** 20

/** dsh can load a plugin again, but a descriptor can be opened only once. */
const opened = Symbol.for('rejoin.tap')

function openPipe() {
  // Behind a launcher that does not pass it on, the descriptor is one of Node's own or the launcher's channel.
  const stats = fstatSync(descriptor)
  if (process.channel || !(process.platform === 'win32' ? stats.isFIFO() : stats.isSocket())) return undefined
  return new Socket({ fd: descriptor, readable: false }).on('error', () => {}).unref()
}

function safely(work) {
  return (...values) => {
    try {
      work(...values)
    } catch {
      // Rejoin shows each step when it is committed instead.
    }
  }
}

export const apply = (context) => safely(listen)(context)

function listen(context) {
  const pipe = (globalThis[opened] ??= openPipe())
  if (!pipe) return
  const on = (event, listener) => context.on(event, safely(listener), { global: true })
  const send = (session, line) => {
    if (pipe.writableLength > maxBacklogBytes) pipe.destroy()
    if (pipe.writable) pipe.write(`${JSON.stringify({ sessionId: session.id, ...line })}\n`)
  }

  on('agent/assistant-stream', ({ agent: { session }, frame: { type, attemptId, turn, chunk, outcome } }) => {
    if (type === 'start') send(session, { type, attemptId, turn })
    if (type === 'end' && outcome.eventType !== 'assistant/message') send(session, { type: 'failed', attemptId })
    if (chunk?.type === 'text-delta') send(session, { type: 'message', attemptId, text: chunk.text })
    if (chunk?.type === 'reasoning-delta') send(session, { type: 'thought', attemptId, text: chunk.text })
  })
  on('session/event', (session, { type, data }) => {
    if (type === 'assistant/message') send(session, { type: 'committed', messageId: data.message.id })
  })
}
