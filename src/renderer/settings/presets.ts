/** Well-known ACP agents, with the commands that their makers publish. None has been run with Rejoin. */
export const agentPresets: readonly { id: string; name: string; command: string; args: string[] }[] = [
  { id: 'auggie', name: 'Auggie', command: 'npx', args: ['@augmentcode/auggie', '--acp'] },
  { id: 'cline', name: 'Cline', command: 'npx', args: ['cline', '--acp'] },
  { id: 'cursor', name: 'Cursor', command: 'cursor-agent', args: ['acp'] },
  { id: 'droid', name: 'Factory Droid', command: 'npx', args: ['droid', 'exec', '--output-format', 'acp-daemon'] },
  { id: 'gemini', name: 'Gemini CLI', command: 'npx', args: ['@google/gemini-cli', '--acp'] },
  { id: 'copilot', name: 'GitHub Copilot', command: 'npx', args: ['@github/copilot', '--acp'] },
  { id: 'goose', name: 'goose', command: 'goose', args: ['acp'] },
  { id: 'grok', name: 'Grok Build', command: 'npx', args: ['@xai-official/grok', 'agent', 'stdio'] },
  { id: 'kilo', name: 'Kilo', command: 'npx', args: ['@kilocode/cli', 'acp'] },
  { id: 'kimi', name: 'Kimi', command: 'kimi', args: ['acp'] },
  { id: 'vibe', name: 'Mistral Vibe', command: 'vibe-acp', args: [] },
  { id: 'opencode', name: 'OpenCode', command: 'opencode', args: ['acp'] },
  { id: 'pi', name: 'pi', command: 'npx', args: ['pi-acp'] },
  { id: 'qwen', name: 'Qwen Code', command: 'npx', args: ['@qwen-code/qwen-code', '--acp', '--experimental-skills'] },
  { id: 'stakpak', name: 'Stakpak', command: 'stakpak', args: ['acp'] },
]
