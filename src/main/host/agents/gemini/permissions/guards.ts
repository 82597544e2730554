/**
 * The user's own guards that Gemini CLI passes over when it speaks ACP. It runs no `BeforeTool` hook, and in Auto Edit
 * it makes an edit or fetches a page without a look at any rule.
 */
import { join, resolve } from 'node:path'
import { parse } from 'smol-toml'
import { expandHome, homeOf } from '../../../../paths'
import type { Environment } from '../../../environment'
import { readJsonc } from '../../jsonc'
import { entriesOf } from '../../logs/files'
import { type Fields, fields, records, string, strings } from '../../logs/json'
import { readPlainFile } from '../../project-folder'
import { geminiHome } from '../paths'
import { systemFolder, valuesOf } from '../settings'

export const readingTools = [
  'read_file',
  'read_many_files',
  'list_directory',
  'glob',
  'grep_search',
  'google_web_search',
  'read_mcp_resource',
  'invoke_agent',
]
const autoEditTools = ['write_file', 'replace', 'web_fetch']
const tools = [...readingTools, ...autoEditTools, 'run_shell_command', 'activate_skill']

export interface Guards {
  /** The tools that a hook would look at first. */
  hooked: string[]
  /** A hook or a rule applies to what Auto Edit does unasked. */
  guardsEdits: boolean
  /** Those that the settings name, which a path on the command line would replace. */
  adminPolicies: string[]
  /** Gemini CLI then takes no further policy of that rank. */
  hasSystemPolicies: boolean
}

export async function guardsOf(layers: Fields[], cwd: string, env: Environment): Promise<Guards> {
  const extensions = await extensionsOf(env)
  const paths = (name: string) =>
    valuesOf(layers, name)
      .flatMap(strings)
      .map((path) => resolve(cwd, expandHome(path, homeOf(env))))
  const [systemPolicies, adminPolicies] = [join(systemFolder, 'policies'), paths('adminPolicyPaths')]
  const folders = [geminiHome(env), ...extensions].map((folder) => join(folder, 'policies'))
  const files = [systemPolicies, ...folders, ...adminPolicies, ...paths('policyPaths')].flatMap(policyFiles)
  const [hooked, policies] = await Promise.all([hookedTools(layers, extensions), Promise.all(files.map(readPolicy))])
  const rules = policies.flatMap(({ rule, safety_checker: checkers }) => [...records(rule), ...records(checkers)])
  const restricted = [
    ...hooked,
    ...['tools.confirmationRequired', 'tools.exclude'].flatMap((name) => valuesOf(layers, name).flatMap(strings)),
    ...rules.filter(restrictsAutoEdit).flatMap(({ toolName = '*' }) => strings([toolName].flat())),
  ]
  return {
    hooked,
    guardsEdits: restricted.some((name) => name === '*' || autoEditTools.includes(name.replace(/\(.*/, ''))),
    adminPolicies,
    hasSystemPolicies: policyFiles(systemPolicies).length > 0,
  }
}

function restrictsAutoEdit({ decision, modes, mcpName, interactive }: Fields): boolean {
  const applies = modes === undefined || strings(modes).includes('autoEdit')
  return applies && decision !== 'allow' && mcpName === undefined && interactive !== false
}

async function hookedTools(layers: Fields[], extensions: string[]): Promise<string[]> {
  if (valuesOf(layers, 'hooksConfig.enabled').at(-1) === false) return []
  const disabled = valuesOf(layers, 'hooksConfig.disabled').flatMap(strings)
  const bundled = await Promise.all(extensions.map((folder) => readJsonc(join(folder, 'hooks/hooks.json'))))
  const matchers = valuesOf([...layers, ...bundled], 'hooks.BeforeTool')
    .flatMap(records)
    .filter(({ hooks }) =>
      records(hooks).some(({ name, command }) => !disabled.includes(string(name ?? command) ?? '')),
    )
    .map(({ matcher }) => string(matcher)?.trim().replace(/^\*$/, '') ?? '')
  return [...new Set(matchers.flatMap(toolsMatching))]
}

/** The names of a server's tools are not known here, so any other name stands for all of them. */
function toolsMatching(matcher: string): string[] {
  try {
    const pattern = new RegExp(matcher)
    const namesOwnTools = matcher
      .split(/\W+/)
      .filter(Boolean)
      .every((word) => tools.includes(word))
    const isOpen = !namesOwnTools || pattern.test('mcp_server_tool')
    return [...tools.filter((name) => pattern.test(name)), ...(isOpen ? ['mcp_*'] : [])]
  } catch {
    // Gemini CLI then compares it with the name, and no name is such a text.
    return []
  }
}

function extensionsOf(env: Environment): Promise<string[]> {
  const home = join(geminiHome(env), 'extensions')
  return Promise.all(
    entriesOf(home).map(async ({ name }) => {
      const { type, source } = await readJsonc(join(home, name, '.gemini-extension-install.json'))
      return (type === 'link' && string(source)) || join(home, name)
    }),
  )
}

function policyFiles(path: string): string[] {
  const files = path.endsWith('.toml') ? [path] : entriesOf(path).map(({ name }) => join(path, name))
  return files.filter((file) => file.endsWith('.toml'))
}

/** Gemini CLI too passes over one that it cannot read. */
async function readPolicy(path: string): Promise<Fields> {
  const text = (await readPlainFile(path)) ?? ''
  return fields(await Promise.try(() => parse(text)).catch(() => undefined))
}
