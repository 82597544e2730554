import { writeDshSession } from '../dsh/writer.ts'
import { writeClaudeSession } from './claude.ts'
import { writeCodexSession } from './codex.ts'

export const writers = { claude: writeClaudeSession, codex: writeCodexSession, dsh: writeDshSession }

export type WrittenAgent = keyof typeof writers
