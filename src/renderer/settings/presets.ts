interface Preset {
  id: string
  name: string
  program: string
  args: string[]
  /** What `npx` runs where the program is not installed. */
  package?: string
}

/** Well-known ACP agents, with the commands that their makers publish. */
export const agentPresets: readonly Preset[] = [
  { id: 'auggie', name: 'Auggie', program: 'auggie', args: ['--acp'], package: '@augmentcode/auggie' },
  { id: 'cline', name: 'Cline', program: 'cline', args: ['--acp'], package: 'cline' },
  { id: 'cursor', name: 'Cursor', program: 'cursor-agent', args: ['acp'] },
  {
    id: 'droid',
    name: 'Factory Droid',
    program: 'droid',
    args: ['exec', '--output-format', 'acp-daemon'],
    package: 'droid',
  },
  { id: 'goose', name: 'goose', program: 'goose', args: ['acp'] },
  { id: 'grok', name: 'Grok Build', program: 'grok', args: ['agent', 'stdio'], package: '@xai-official/grok' },
  { id: 'kilo', name: 'Kilo', program: 'kilo', args: ['acp'], package: '@kilocode/cli' },
  { id: 'kimi', name: 'Kimi', program: 'kimi', args: ['acp'] },
  { id: 'vibe', name: 'Mistral Vibe', program: 'vibe-acp', args: [] },
  { id: 'pi', name: 'pi', program: 'pi-acp', args: [], package: 'pi-acp' },
  { id: 'qwen', name: 'Qwen Code', program: 'qwen', args: ['--acp'], package: '@qwen-code/qwen-code' },
  { id: 'stakpak', name: 'Stakpak', program: 'stakpak', args: ['acp'] },
]

/** `installed` are the programs on PATH. */
export function presetCommand({ program, args, package: name }: Preset, installed: readonly string[]) {
  return name && !installed.includes(program) ? { command: 'npx', args: [name, ...args] } : { command: program, args }
}
