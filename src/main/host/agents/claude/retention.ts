/**
 * When Claude Code deletes a session: once its log's file time is more than `cleanupPeriodDays` old. Its sweep covers
 * every project, with the settings of whichever folder it was started in, so the shortest period of any folder decides.
 */
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { dayMs, type RetentionPolicy } from '../../../../shared/expiry'
import { changeJsonFile } from '../../../storage/change-json-file'
import type { Environment } from '../../environment'
import { agentHome } from '../logs/files'
import { type Fields, number, parseFields } from '../logs/json'
import { locateFolder, readPlainFile } from '../project-folder'
import type { Retention } from '../retention'
import { managedFiles, type Settings } from './permissions/settings'

interface Policy extends RetentionPolicy {
  /** For sessions of Claude Desktop and Cowork. Absent while they are kept for good. */
  desktopDays?: number
}

const setting = 'cleanupPeriodDays'
const defaultDays = 30

function homeOf(environment: Environment): string {
  return agentHome(environment, 'CLAUDE_CONFIG_DIR', '.claude')
}

/**
 * Settings for a Claude Code that Rejoin starts, which would otherwise delete the old sessions that the user is looking at.
 * A period that somebody has chosen still holds. An organization's does by itself, as it overrules these.
 */
export function sparingSettings({ layers }: Settings): Fields | undefined {
  return layers.some(({ settings }) => setting in settings) ? undefined : { [setting]: 100 * 365 }
}

export const retention: Retention<Policy> = {
  async policy(environment, folders) {
    const userFile = join(homeOf(environment), 'settings.json')
    const user = await readLayer(userFile)
    // The last is Claude Code's copy of the settings that an organization serves.
    const managed = await readLayers([...(await managedFiles()), join(homeOf(environment), 'remote-settings.json')])
    const imposed = periodIn(managed)
    if (imposed) return { setting, ...imposed, decidedBy: 'managed', desktopDays: imposed.days }

    // Claude Code deletes nothing while it cannot tell what the user has set.
    const own = user ? (user[setting] ?? defaultDays) : undefined
    if (!isPeriod(own)) return undefined
    let policy: Policy = { setting, days: own, file: userFile, decidedBy: 'user' }
    for (const folder of folders) {
      const files = (await projectFiles(folder)).filter((file) => file !== userFile)
      const local = periodIn(await readLayers(files))
      if (local && local.days <= policy.days) policy = { setting, ...local, decidedBy: 'project' }
    }
    const ceilings = [user, ...managed.map(({ settings }) => settings)].map((layer) =>
      number(layer?.desktopSessionCleanupPeriodDays),
    )
    const ceiling = ceilings.findLast((days) => days !== undefined)
    return ceiling ? { ...policy, desktopDays: Math.max(ceiling, policy.days) } : policy
  },

  async deadlines(environment, { days, desktopDays = Infinity }, before) {
    const [{ createClaudeStore }, { isDesktops }] = await Promise.all([import('./store'), import('./desktop-session')])
    const { files } = await createClaudeStore(environment).scan()
    // Of two logs with one id, the newer is the session.
    const newest = new Map(files.sort((a, b) => a.modifiedAt - b.modifiedAt).map((file) => [file.sessionId, file]))
    return [...newest.values()]
      .filter(({ modifiedAt }) => modifiedAt + days * dayMs < before)
      .map(({ sessionId, path, modifiedAt }) => {
        // The desktop app lets go of a session that is archived or deleted in it.
        const isHeld = isDesktops(path) && !existsSync(path.replace(/\.jsonl$/, '.desktop-released.json'))
        return { sessionId, at: modifiedAt + (isHeld ? desktopDays : days) * dayMs }
      })
      .filter(({ at }) => at < before)
  },

  extend: (environment, days) =>
    changeJsonFile(join(homeOf(environment), 'settings.json'), (settings) => {
      const current = settings[setting]
      return isPeriod(current) && current >= days ? settings : { ...settings, [setting]: days }
    }),
}

interface Layer {
  file: string
  settings?: Fields
}

/** Undefined for a file whose syntax is wrong. To Claude Code, that includes a comment or a trailing comma. */
async function readLayer(file: string): Promise<Fields | undefined> {
  return parseFields((await readPlainFile(file))?.trim() || '{}')
}

function readLayers(files: string[]): Promise<Layer[]> {
  return Promise.all(files.map(async (file) => ({ file, settings: await readLayer(file) })))
}

async function projectFiles(cwd: string): Promise<string[]> {
  const folder = await locateFolder(cwd).catch(() => undefined)
  if (!folder) return []
  const tops = new Set([folder.path, folder.repository ?? folder.path])
  return [
    join(folder.path, '.claude/settings.json'),
    ...Array.from(tops, (top) => join(top, '.claude/settings.local.json')),
  ]
}

/** A later layer wins. */
function periodIn(layers: Layer[]): { days: number; file: string } | undefined {
  return layers.flatMap(({ file, settings: { [setting]: days } = {} }) => (isPeriod(days) ? { days, file } : [])).at(-1)
}

function isPeriod(days: unknown): days is number {
  return Number.isInteger(days) && Number(days) >= 1
}
