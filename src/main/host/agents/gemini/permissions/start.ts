/** Over ACP, Gemini CLI starts in the mode that it would in a terminal. What it leaves out is made up for here. */
import { hash } from 'node:crypto'
import { mkdir, realpath } from 'node:fs/promises'
import { join } from 'node:path'
import { stringify } from 'smol-toml'
import { Failure, type Problem } from '../../../../../shared/problem'
import { dataFolder } from '../../../../storage/data-folder'
import { replaceFile } from '../../../../storage/replace-file'
import type { Environment } from '../../../environment'
import type { Earlier, Start } from '../../permissions'
import { policiesVariable } from '../adapter'
import { isDue } from '../retention'
import { readLayers } from '../settings'
import { guardsOf, readingTools } from './guards'
import { isTrusted } from './trust'

export async function start(folder: string, env: Environment, earlier?: Earlier): Promise<Start> {
  const cwd = await realpath(folder)
  // Where Gemini CLI has no answer, the user has given one in Rejoin.
  const trusted = (await isTrusted(cwd, env)) ?? true
  const layers = await readLayers(env, trusted ? cwd : undefined)
  // A terminal spares the session that it resumes. Over ACP, old sessions are deleted before one is named.
  if (earlier?.sessionId && isDue(earlier.sessionId, layers, env)) throw new Failure({ key: 'gemini.wouldDelete' })
  const { hooked, guardsEdits, adminPolicies, hasSystemPolicies } = await guardsOf(layers, cwd, env)
  if (hooked.length > 0 && hasSystemPolicies) throw new Failure({ key: 'gemini.hooksUnmatched' })
  const policies = hooked.length > 0 ? [...adminPolicies, await askingPolicy(hooked, env)] : []
  const withheld = !trusted ? ['autoEdit', 'yolo'] : guardsEdits ? ['autoEdit'] : []
  const key = hooked.length > 0 ? 'gemini.hooksSkipped' : trusted && guardsEdits ? 'gemini.noAutoEdit' : undefined
  const note: Problem | undefined = key && { key }
  return {
    cwd,
    env: { GEMINI_CLI_TRUST_WORKSPACE: String(trusted), [policiesVariable]: JSON.stringify(policies) },
    withheld,
    choose(own) {
      const mode = earlier?.mode ?? own
      return { mode: withheld.includes(mode ?? '') ? 'default' : mode, note }
    },
  }
}

/** A policy that outranks every rule that allows these tools. Planning still refuses those that change something. */
async function askingPolicy(tools: string[], env: Environment): Promise<string> {
  const rule = [
    { toolName: tools, modes: ['default', 'autoEdit', 'yolo'] },
    { toolName: tools.filter((name) => readingTools.includes(name)), modes: ['plan'] },
  ]
    .filter(({ toolName }) => toolName.length > 0)
    .map((scope) => ({ ...scope, decision: 'ask_user', priority: 999 }))
  const text = stringify({ rule })
  const path = join(dataFolder(env), `gemini-asks-${hash('sha256', text).slice(0, 12)}.toml`)
  await mkdir(dataFolder(env), { recursive: true, mode: 0o700 })
  // Another session may be starting, and must never read half a file.
  await replaceFile(path, text, { temporary: `${path}.${crypto.randomUUID()}.tmp` })
  return path
}
