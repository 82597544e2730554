/** A replay has no slash commands, and so no place before one. The adapter can also fork after any message of the log. */
import { glob, open } from 'node:fs/promises'
import { join } from 'node:path'
import type { Environment } from '../../environment'
import { agentHome } from '../logs/files'
import { parseFields, string } from '../logs/json'

export async function forkPoint(sessionId: string, promptId: string, env: Environment): Promise<string | undefined> {
  if (!/^[\w-]+$/.test(sessionId)) return undefined
  const cwd = join(agentHome(env, 'CLAUDE_CONFIG_DIR', '.claude'), 'projects')
  const [name] = await Array.fromAsync(glob(`*/${sessionId}.jsonl`, { cwd }))
  if (name === undefined) return undefined
  await using file = await open(join(cwd, name))
  /** For each row, the last message up to it. */
  const lastMessages = new Map<unknown, string | undefined>()
  for await (const line of file.readLines()) {
    const { uuid, parentUuid, logicalParentUuid, type, isMeta } = parseFields(line) ?? {}
    const before = lastMessages.get(parentUuid ?? logicalParentUuid)
    if (uuid === promptId) return before && `after:${before}`
    const isMessage = (type === 'user' || type === 'assistant') && isMeta !== true
    if (uuid !== undefined) lastMessages.set(uuid, isMessage ? string(uuid) : before)
  }
  return undefined
}
