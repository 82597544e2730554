import { writeClaudeSession } from './claude.ts'
import { writeCodexSession } from './codex.ts'

export const writers = { claude: writeClaudeSession, codex: writeCodexSession }

export type WrittenAgent = keyof typeof writers
