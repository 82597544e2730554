/**
 * The little that Rejoin needs of dsh's patch files, as its `acp` profile sees them: a later layer replaces a row's
 * whole `config`. Values that dsh computes (`!!js`) are never run, and count as unknown.
 */
import { readFileSync } from 'node:fs'
import { isAbsolute, join, resolve } from 'node:path'
import { type Fields, fields, isFields, records, string } from '../logs/json'

export interface Route {
  provider: string
  model: string
}

const builtInProviders = ['deepseek-official', 'deepseek-account']

export async function sessionsRoot(home: string): Promise<string> {
  const root = string(fields(await configOf(patchTexts(home), 'session-persistence-jsonl')).root)
  return root && isAbsolute(root) ? resolve(root) : join(home, 'sessions')
}

/** dsh then leaves its logs as they were, and keeps every later turn in a database. */
export async function usesSqlite(home: string): Promise<boolean> {
  const rows = await rowsOf(patchTexts(home), 'session-persistence-sqlite')
  return rows !== 'unknown' && rows.length > 0 && rows.findLast((row) => 'disabled' in row)?.disabled !== true
}

/** Only ever a hint: a plugin can bring a provider that no file names. */
export async function isModelMissing(home: string, { provider, model }: Route): Promise<boolean> {
  if (builtInProviders.includes(provider)) return false
  const patches = patchTexts(home)
  const config = await configOf(patches, 'llm-pi-ai')
  if (config === 'unknown' || typeof config.providers === 'string') return false
  const route = fields(config.providers)[provider]
  // dsh imports this file at its next start.
  if (route === undefined) return !textOf(join(home, 'settings.yaml')).includes(provider)
  const models = records(fields(route).models)
  return models.length > 0 && !models.some(({ id }) => id === model)
}

function patchTexts(home: string): string[] {
  return [join(home, 'profiles/acp'), home].map((folder) => textOf(join(folder, 'cordis.patch.yml')))
}

async function configOf(patches: string[], id: string): Promise<Fields | 'unknown'> {
  const rows = await rowsOf(patches, id)
  const configs =
    rows === 'unknown' ? [rows] : rows.map(({ config }) => config).filter((config) => config !== undefined)
  return configs.every(isFields) ? fields(configs.at(-1)) : 'unknown'
}

async function rowsOf(patches: string[], id: string): Promise<Fields[] | 'unknown'> {
  const texts = patches.filter((patch) => patch.includes(id))
  if (texts.length === 0) return []
  const { parse } = await import('yaml')
  try {
    const entries = texts.flatMap((text) => records(parse(text, { logLevel: 'error' })))
    return entries.flatMap((entry) => [entry, ...records(entry.insert)]).filter((row) => row.id === id)
  } catch {
    return 'unknown'
  }
}

function textOf(path: string): string {
  try {
    return new TextDecoder().decode(readFileSync(path))
  } catch {
    return ''
  }
}
