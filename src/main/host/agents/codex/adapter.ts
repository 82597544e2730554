import { glob } from 'node:fs/promises'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import type { AdapterProfile } from '../adapter'
import { fields, string } from '../logs/json'

const signals: Record<string, 'started' | 'ended' | 'failed'> = {
  active: 'started',
  idle: 'ended',
  systemError: 'failed',
}

export const adapter: AdapterProfile = {
  program: 'codex-acp',
  package: { name: '@agentclientprotocol/codex-acp', version: '2.14.1' },
  // A closed session stays locked for a minute, unless its process ends.
  sharing: 'session',
  forgetsModel: true,
  losesOutput: true,
  defersOptions: true,
  commandAttachments: 'dropped',
  // Rejoin has set the model again by the time that anyone could read this.
  ignores: (update) =>
    update.sessionUpdate === 'notice' && update.title.startsWith('This session was recorded with model'),
  subagentCallId: (messageId) => messageId.replace(/:to:.*/, ''),
  childSessionId: (_, subagent) => subagent.replace(/.*:subagent:/, ''),

  /** Left to itself, the adapter would start Codex through `process.execPath`, which is Rejoin and not Node. */
  async prepare(launch) {
    if (!launch.script || launch.env.CODEX_PATH) return launch
    return { ...launch, env: { ...launch.env, CODEX_PATH: await nativeBinary(launch.script) } }
  },

  /** An image comes back as a link that holds its bytes. */
  replayedText(text) {
    const [, mimeType, data] = /^\[@[^\]\n]*\]\(data:(image\/[\w.+-]+);base64,(.*)\)$/.exec(text) ?? []
    return mimeType && data ? { type: 'image', mimeType, data } : undefined
  },

  turnSignal(update) {
    if (update.sessionUpdate !== 'session_info_update') return undefined
    return signals[string(fields(fields(update._meta?.codex).threadStatus).type) ?? '']
  },

  explain({ text, data }) {
    const { reason } = fields(data)
    if (reason === 'thread_active_writer') return { key: 'chat.held', remedies: ['retry', 'fork'] }
    if (reason === 'model_provider_mismatch') return { key: 'chat.otherProvider', detail: text }
    const command = /`(codex unarchive [\w-]+)`/.exec(text)?.[1]
    if (command) return { key: 'chat.archived', detail: command }
    return text.includes('no rollout found') ? { key: 'chat.sessionGone' } : undefined
  },

  resumeCommand: (sessionId) => ['codex', 'resume', sessionId],
}

async function nativeBinary(script: string): Promise<string> {
  const manifest = createRequire(script).resolve(`@openai/codex-${process.platform}-${process.arch}/package.json`)
  const cwd = dirname(manifest)
  for await (const path of glob('vendor/*/bin/codex{,.exe}', { cwd })) return join(cwd, path)
  throw new Error(`No Codex binary in ${cwd}`)
}
