import { writeDshSession } from '../dsh/writer.ts'
import { writeClaudeSession } from './claude.ts'
import { writeCodexSession } from './codex.ts'
import { writeCopilotSession } from './copilot.ts'
import { writeGeminiSession } from './gemini.ts'
import { writeOpencodeSession } from './opencode.ts'

/** Of the agents that every sandbox has. */
export const writers = { claude: writeClaudeSession, codex: writeCodexSession, dsh: writeDshSession }

export const allWriters = {
  ...writers,
  opencode: writeOpencodeSession,
  gemini: writeGeminiSession,
  copilot: writeCopilotSession,
}

export type WrittenAgent = keyof typeof allWriters
