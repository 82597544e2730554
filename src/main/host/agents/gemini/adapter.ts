import { mkdir } from 'node:fs/promises'
import { join } from 'node:path'
import { dataFolder } from '../../../storage/data-folder'
import type { AdapterProfile } from '../adapter'
import { fields, parseFields, string, strings } from '../logs/json'
import { projectRoots } from './paths'

/** Carries the paths of a session's further policies, in JSON, from its permissions to its command line. */
export const policiesVariable = 'REJOIN_GEMINI_POLICIES'

export const adapter: AdapterProfile = {
  program: 'gemini',
  args: ['--acp'],
  installCommand: 'npm install -g @google/gemini-cli',
  signs: projectRoots,
  lacks: ['rename', 'fork', 'forkAtPrompt'],
  // It reads a project's settings from the folder that it starts in, and cannot close a session.
  sharing: 'session',
  unlocked: true,
  commandAttachments: 'dropped',
  merger: async () => (await import('../log-merger')).LogMerger,

  async prepare({ env: { [policiesVariable]: policies = '[]', ...env }, ...launch }) {
    const more = strings(JSON.parse(policies)).map((path) => `--admin-policy=${path}`)
    // It deletes the old sessions of the folder that it starts in, which a mere question must not cause.
    const idleFolder = join(dataFolder(env), 'gemini')
    await mkdir(idleFolder, { recursive: true, mode: 0o700 })
    return { ...launch, env, idleFolder, args: [...launch.args, ...more] }
  },

  modeIn(update) {
    if (update.sessionUpdate !== 'agent_message_chunk' || update.content.type !== 'text') return undefined
    return /^\[MODE_UPDATE\] (default|autoEdit|yolo|plan)$/.exec(update.content.text)?.[1]
  },

  explain({ text }) {
    if (/Invalid session identifier|No previous sessions found/.test(text)) return { key: 'chat.sessionGone' }
    const detail = causeIn(text)
    return detail === text ? undefined : { key: 'chat.refused', detail, remedies: ['retry'] }
  },

  resumeCommand: (sessionId) => ['gemini', '--resume', sessionId],
}

/** The provider's own sentence, out of the JSON that Gemini CLI passes on. */
export function causeIn(text: string): string {
  const bare = /^\[API Error: ([^]*)\]/.exec(text)?.[1] ?? text
  const inner = string(fields(parseFields(bare)?.error).message)
  return inner === undefined ? bare : causeIn(inner)
}
