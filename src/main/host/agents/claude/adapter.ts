import type { AdapterProfile } from '../adapter'
import { fields } from '../logs/json'
import { recordedDiffs } from './edits'
import { bareOutput } from './output'
import { describeTool } from './tools'

export const adapter: AdapterProfile = {
  program: 'claude-agent-acp',
  package: { name: '@agentclientprotocol/claude-agent-acp', version: '0.117.1' },
  sharing: 'agent',
  unlocked: true,
  writesAsItExits: true,
  // Only the last block of a prompt is read as a command.
  commandAttachments: 'first',
  describeCall: describeTool,
  describeResult: ({ rawOutput, _meta }) => ({
    output: typeof rawOutput === 'string' ? bareOutput(rawOutput) : undefined,
    diffs: recordedDiffs(fields(fields(_meta?.claudeCode).toolResponse)),
  }),
  prepare: async (launch) => (await import('./checkpoints')).withCheckpoints(launch),
  replayedText: (text) => (/^\[Request interrupted by user[^\]\n]*\]$/.test(text) ? 'interruption' : undefined),
  subagentCallId: (messageId) => messageId.replace(/:to:.*/, ''),
  forkPoint: async (...where) => (await import('./fork-point')).forkPoint(...where),
  childSessionId: (owner, subagent) => `${owner}:${subagent}`,

  /** A finished background command wakes Claude up. Only the last usage update of a turn has its cost. */
  turnSignal(update) {
    if (update.sessionUpdate === 'usage_update') return update.cost ? 'ended' : undefined
    return ['agent_message_chunk', 'agent_thought_chunk', 'tool_call'].includes(update.sessionUpdate)
      ? 'started'
      : undefined
  },

  optionSetBy(command) {
    const value = /^\s*\/effort\s+(\w+)\s*$/.exec(command)?.[1]?.toLowerCase()
    return value ? { id: 'effort', value: value === 'auto' ? 'default' : value } : undefined
  },

  editedText({ replace_all: everywhere, old_string: from, new_string: to }, current) {
    if (everywhere !== true || typeof from !== 'string' || typeof to !== 'string') return undefined
    return from && current.includes(from) ? current.replaceAll(from, () => to) : undefined
  },

  explain({ text }) {
    // Only a subagent's id is not one.
    if (text.includes('is not a UUID')) return { key: 'chat.subagent' }
    // The adapter's own advice, to start a new session, is wrong: resuming works.
    if (!text.includes('process exited unexpectedly')) return undefined
    return { key: 'chat.hungUp', remedies: ['reconnect'] }
  },

  resumeCommand: (sessionId) => ['claude', '--resume', sessionId],
}
