import type { AdapterProfile } from '../adapter'
import { sessionsFolder } from './paths'

/** Copilot sends its own remarks as if the model had made them. These two only repeat a call's row. */
const repeated = /^Info: (Operation cancelled by user|(\/|[A-Z]:\\)[^\n]*)$/

export const adapter: AdapterProfile = {
  program: 'copilot',
  args: ['--acp'],
  installCommand: 'npm install -g @github/copilot',
  // Earlier ones ignore an organization's managed settings.
  oldestVersion: '1.0.88',
  signs: (environment) => [sessionsFolder(environment)],
  lacks: ['rename', 'fork', 'forkAtPrompt'],
  sharing: 'session',
  unlocked: true,
  commandAttachments: 'dropped',
  merger: async () => (await import('../log-merger')).LogMerger,
  ignores: (update) =>
    update.sessionUpdate === 'agent_message_chunk' &&
    update.content.type === 'text' &&
    repeated.test(update.content.text),
  resumeCommand: (sessionId) => ['copilot', `--resume=${sessionId}`],
}
