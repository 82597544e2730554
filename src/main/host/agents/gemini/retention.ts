/** As it starts in a folder, Gemini CLI deletes that folder's old sessions, as `general.sessionRetention` says. */
import { join } from 'node:path'
import { dayMs, type RetentionPolicy } from '../../../../shared/expiry'
import { changeJsonFile } from '../../../storage/change-json-file'
import type { Environment } from '../../environment'
import { type Fields, fields, number, string } from '../logs/json'
import type { LogFile } from '../logs/store'
import type { Retention } from '../retention'
import { Folders } from './folders'
import { Layout } from './layout'
import { geminiHome, projectRoots } from './paths'
import { isTrusted } from './permissions/trust'
import { readLayers, systemFile, valuesOf } from './settings'
import { hasTurns, lastUpdated } from './summary'

const name = 'general.sessionRetention'
const units: Record<string, number> = { h: dayMs / 24, d: dayMs, w: 7 * dayMs, m: 30 * dayMs }
/** The adapter takes a while to start. */
const startingMs = 60_000

export const retention: Retention = {
  async policy(env): Promise<RetentionPolicy | undefined> {
    const layers = await readLayers(env)
    const { maxAgeMs } = limitsIn(layers)
    if (maxAgeMs === Infinity) return undefined
    const isManaged = valuesOf(layers.slice(-1), `${name}.maxAge`).length > 0
    const file = isManaged ? systemFile(env) : join(geminiHome(env), 'settings.json')
    return {
      days: Math.ceil(maxAgeMs / dayMs),
      setting: `${name}.maxAge`,
      file,
      decidedBy: isManaged ? 'managed' : 'user',
    }
  },

  async deadlines(env, _, before) {
    const [layout, folders] = [new Layout(projectRoots(env), hasTurns), new Folders()]
    const projects = Map.groupBy(layout.sessionsIn(layout.projects()), projectOf)
    const deadlines = Array.from(projects, async ([project, files]) => {
      const cwd = folders.of(project, () => '')
      const { maxAgeMs } = limitsIn(await readLayers(env, cwd && (await isTrusted(cwd, env)) ? cwd : undefined))
      // A session is updated no earlier than it began, which spares reading most.
      return files
        .filter(({ path }) => !(layout.headerOf(path).startedAt + maxAgeMs >= before))
        .map((file) => ({ sessionId: file.sessionId, at: lastUpdated(file) + maxAgeMs }))
    })
    return (await Promise.all(deadlines)).flat().filter(({ at }) => at < before)
  },

  extend: (env, days) =>
    changeJsonFile(join(geminiHome(env), 'settings.json'), (settings) => {
      const general = fields(settings.general)
      const current = fields(general.sessionRetention)
      if ((periodOf(current.maxAge) ?? 0) >= days * dayMs) return settings
      return { ...settings, general: { ...general, sessionRetention: { ...current, maxAge: `${days}d` } } }
    }),
}

/** Whether Gemini CLI would delete the session if it started now. */
export function isDue(sessionId: string, layers: Fields[], env: Environment): boolean {
  const { maxAgeMs, maxCount } = limitsIn(layers)
  const layout = new Layout(projectRoots(env), hasTurns)
  const file = layout.locate(sessionId)
  if (!file) return false
  const updatedAt = lastUpdated(file)
  const others = maxCount < Infinity ? layout.sessionsIn([projectOf(file)]).filter(hasTurns) : []
  const newer = others.filter((other) => lastUpdated(other) > updatedAt)
  return updatedAt + maxAgeMs < Date.now() + startingMs || newer.length >= maxCount
}

/** A setting that is not valid turns deleting off. */
function limitsIn(layers: Fields[]): { maxAgeMs: number; maxCount: number } {
  const setting = (key: string) => valuesOf(layers, `${name}.${key}`).at(-1)
  const [maxAge = '30d', maxCount = Infinity] = [string(setting('maxAge')), number(setting('maxCount'))]
  const maxAgeMs = maxAge === '' ? Infinity : (periodOf(maxAge) ?? 0)
  const isOn = setting('enabled') !== false && maxAgeMs >= (periodOf(setting('minRetention')) ?? dayMs) && maxCount >= 1
  return isOn ? { maxAgeMs, maxCount } : { maxAgeMs: Infinity, maxCount: Infinity }
}

function periodOf(value: unknown): number | undefined {
  const [, count, unit = ''] = /^(\d+)([hdwm])$/.exec(string(value) ?? '') ?? []
  return Number(count) * (units[unit] ?? 0) || undefined
}

function projectOf({ path }: LogFile): string {
  return join(path, '../..')
}
