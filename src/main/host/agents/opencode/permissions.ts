/**
 * The adapter follows the same rules as the terminal program, from the same settings. It differs in what a new session
 * starts with: it passes over a default agent that is also a subagent, and over the model that was chosen last.
 */
import { join, relative } from 'node:path'
import type { Environment } from '../../environment'
import type { Freedom } from '../freedom'
import { entriesOf, readFields } from '../logs/files'
import { type Fields, fields, records, string, strings } from '../logs/json'
import type { FolderTrust, Permissions } from '../permissions'
import { commandOf, settingsShown } from '../project-runs'
import { type Config, readConfig } from './config'
import { stateFolder } from './places'

/** Settings that name a command, bring in code, allow something, or send the conversation elsewhere. */
const powerful = ['plugin', 'permission', 'tools', 'default_agent', 'shell', 'formatter', 'lsp', 'share', 'autoshare']

export const permissions: Permissions = {
  trust,
  freedom,

  async start(cwd, env, earlier) {
    const config = await readConfig(cwd, env)
    const model = earlier?.model === undefined ? lastModel(config, env) : undefined
    return {
      cwd: config.folder.path,
      env: model ? { OPENCODE_CONFIG_CONTENT: JSON.stringify({ model }) } : undefined,
      // The default agent is the first on offer.
      choose: (own, offered) => ({ mode: earlier ? earlier.mode : (offered?.[0] ?? own) }),
    }
  },
}

/** The terminal program never asks, and runs a folder's plugins and servers at once. Rejoin asks as for any agent. */
async function trust(cwd: string, env: Environment): Promise<FolderTrust> {
  const { folder, layers, extensions } = await readConfig(cwd, env)
  const named = layers
    .filter(({ isProject }) => isProject)
    .flatMap(({ file, settings }) => runBy(settings).map((command) => ({ file, command })))
  const files = extensions
    .filter(({ isProject }) => isProject)
    .flatMap((extension) => ['plugin', 'tool', 'agent', 'mode'].flatMap((kind) => namesIn(extension.folder, kind)))
  const top = folder.checkout ?? folder.path
  return {
    folder: folder.repository ?? folder.path,
    asks: true,
    runs: [...named, ...files.map(({ folder: file, name: command }) => ({ file, command }))].map(
      ({ file, command }) => ({
        file: relative(top, file),
        command,
      }),
    ),
  }
}

function runBy(settings: Fields): string[] {
  const servers = records(Object.values(fields(settings.mcp))).filter(({ enabled }) => enabled !== false)
  const within = (table: string, keys: string[]) =>
    Object.keys(fields(settings[table])).flatMap((name) => keys.map((key) => `${table}.${name}.${key}`))
  const nested = [...within('agent', ['permission', 'tools']), ...within('provider', ['npm', 'api', 'options.baseURL'])]
  return [
    ...servers.map(({ command, environment, url }) => commandOf({ args: strings(command), env: environment, url })),
    ...settingsShown(settings, [...powerful, ...nested]),
  ]
}

/** Each kind's folder can have its name in the singular or the plural. */
function namesIn(parent: string, kind: string): { folder: string; name: string }[] {
  const folders = [kind, `${kind}s`].map((name) => join(parent, name))
  return folders.flatMap((folder) => entriesOf(folder).map(({ name }) => ({ folder, name })))
}

/** With no model in the settings, the adapter would take a free one of OpenCode's own service. */
function lastModel({ layers }: Config, env: Environment): string | undefined {
  if (env.OPENCODE_CONFIG_CONTENT || layers.some(({ settings }) => settings.model)) return undefined
  const [{ providerID, modelID } = {}] = records(readFields(join(stateFolder(env), 'model.json')).recent)
  return typeof providerID === 'string' && typeof modelID === 'string' ? `${providerID}/${modelID}` : undefined
}

/** Known only for the two built-in agents, as long as the settings give them no rules of their own. */
async function freedom(mode: string | undefined, cwd: string, env: Environment): Promise<Freedom | undefined> {
  if (mode !== 'build' && mode !== 'plan') return undefined
  const { layers, extensions } = await readConfig(cwd, env)
  const files = extensions.flatMap(({ folder }) => [...namesIn(folder, 'agent'), ...namesIn(folder, 'mode')])
  const hasOwnRules = ({ tools, agent, mode: modes }: Fields) => {
    const own = { ...fields(fields(modes)[mode]), ...fields(fields(agent)[mode]) }
    return tools ?? own.tools ?? own.permission
  }
  if (layers.some(({ settings }) => hasOwnRules(settings)) || files.some(({ name }) => name === `${mode}.md`))
    return undefined
  const rules = Object.entries(
    Object.fromEntries(layers.flatMap(({ settings }) => Object.entries(asTable(settings.permission)))),
  )
  const actionFor = (tool: string) =>
    rules.flatMap(([name, rule]) => ((name === tool || name === '*') && string(asTable(rule)['*'])) || []).at(-1)
  const [edits, commands] = [actionFor('edit') ?? (mode === 'plan' ? 'deny' : 'allow'), actionFor('bash') ?? 'allow']
  if (commands === 'allow') return edits === 'allow' ? 'everything' : undefined
  return edits === 'allow' ? 'edits' : edits === 'deny' && commands === 'deny' ? 'plans' : 'asks'
}

/** A lone action stands for a table that gives it for everything. */
function asTable(rule: unknown): Fields {
  return typeof rule === 'string' ? { '*': rule } : fields(rule)
}
