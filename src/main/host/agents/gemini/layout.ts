/**
 * Where Gemini CLI keeps sessions: `<project>/chats/session-<time>-<start of id>.jsonl`, and subagents in
 * `chats/<id>/<their id>.jsonl`. One session can have several files. A project's folder is copied when it gets a name in
 * place of a hash, a `.json` is copied when it is resumed, and older versions go on in a new file after compacting.
 */
import { existsSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import type { Problem } from '../../../../shared/problem'
import { namesBelow } from '../../../paths'
import { openBytes } from '../logs/bytes'
import { entriesOf, logFileAt } from '../logs/files'
import type { LogFile } from '../logs/store'

export interface GeminiFile extends LogFile {
  /** The files that the session began in, oldest first. */
  earlier?: LogFile[]
}

export interface Header {
  sessionId: string
  startedAt: number
}

const logName = /^session-.*-([\w]{1,8})\.jsonl?$/
const headerBytes = 512

export function isHashed(projectFolder: string): boolean {
  return /^[0-9a-f]{64}$/.test(basename(projectFolder))
}

/** A session, one of its subagents, and the turns that were rewound at an offset of either. */
export function parseId(sessionId: string): { top?: string; agentId?: string; rewinds: number[] } {
  const [, top, agentId, rewinds = ''] = /^([\w-]+)(?::([\w-]+))?((?:@\d{1,15})*)$/.exec(sessionId) ?? []
  return { top, agentId, rewinds: rewinds.split('@').slice(1).map(Number) }
}

export class Layout {
  readonly roots: string[]
  /** By path. A header never changes. */
  readonly #headers = new Map<string, Header>()
  /** Sessions that had more than one file when they were last looked for. */
  readonly #scattered = new Set<string>()
  readonly #hasTurns: (file: LogFile) => boolean

  constructor(roots: string[], hasTurns: (file: LogFile) => boolean) {
    this.roots = roots
    this.#hasTurns = hasTurns
  }

  projects(problems?: Problem[]): string[] {
    return this.roots.flatMap((root) => entriesOf(root, problems).map(({ name }) => join(root, name)))
  }

  sessionsIn(projects: string[], problems?: Problem[], shortId?: string): GeminiFile[] {
    const files = projects.flatMap((project) =>
      entriesOf(join(project, 'chats'), problems).flatMap(({ name }) => {
        if (!name.startsWith('session-') || !/\.jsonl?$/.test(name)) return []
        if (shortId !== undefined && !name.includes(`-${shortId}.`)) return []
        const path = join(project, 'chats', name)
        return logFileAt(this.headerOf(path).sessionId, path, problems) ?? []
      }),
    )
    return Array.from(Map.groupBy(files, ({ sessionId }) => sessionId).values()).flatMap((all) => this.#join(all) ?? [])
  }

  locate(sessionId: string, knownPath?: string): GeminiFile | undefined {
    const { top, agentId } = parseId(sessionId)
    if (!top) return undefined
    const isFinal = knownPath?.endsWith('.jsonl') && !isHashed(dirname(dirname(knownPath))) && !this.#scattered.has(top)
    const known = knownPath && isFinal ? logFileAt(sessionId, knownPath) : undefined
    if (known) return known
    const own = this.sessionsIn(this.projects(), undefined, top.slice(0, 8)).find((file) => file.sessionId === top)
    if (own && agentId) return logFileAt(sessionId, join(dirname(own.path), top, `${agentId}.jsonl`))
    return own && { ...own, sessionId }
  }

  subagentsOf({ sessionId, path }: LogFile): LogFile[] {
    const folder = join(dirname(path), sessionId)
    return (existsSync(folder) ? entriesOf(folder) : []).flatMap(({ name }) => {
      const agentId = /^([\w-]+)\.jsonl$/.exec(name)?.[1]
      return (agentId && logFileAt(`${sessionId}:${agentId}`, join(folder, name))) || []
    })
  }

  affects(path: string): { sessionId: string } | 'holders' | 'unknown' | undefined {
    const [, folder, name, below] = this.roots.map((root) => namesBelow(root, path)).find(Boolean) ?? []
    if (folder === 'logs.json') return 'holders'
    if (folder !== 'chats' || name === undefined) return undefined
    if (below !== undefined) return { sessionId: `${name}:${basename(below, '.jsonl')}` }
    if (!logName.test(name)) return undefined
    // A new file may be a further one of a session that is known.
    const known = this.#headers.get(path)
    return known ? { sessionId: known.sessionId } : 'unknown'
  }

  /** A log has no header if another Gemini CLI cleared it away before its first prompt. Its name then has to do. */
  headerOf(path: string): Header {
    const known = this.#headers.get(path)
    if (known) return known
    const start = startOf(path)
    const [sessionId, startTime = ''] = ['sessionId', 'startTime'].map(
      (key) => new RegExp(`"${key}": ?"([\\w:.-]+)"`).exec(start)?.[1],
    )
    const header = {
      sessionId: sessionId ?? logName.exec(basename(path))?.[1] ?? basename(path),
      startedAt: Date.parse(startTime),
    }
    if (sessionId || start.length === headerBytes) this.#headers.set(path, header)
    return header
  }

  #join(files: LogFile[]): GeminiFile | undefined {
    if (files.length === 1) return files[0]
    const rank = ({ path }: LogFile) => 2 * Number(path.endsWith('l')) + Number(!isHashed(dirname(dirname(path))))
    const stem = ({ path }: LogFile) => basename(path).replace(/\.jsonl?$/, '')
    const best = new Map(files.toSorted((a, b) => rank(a) - rank(b)).map((file) => [stem(file), file]))
    const all = [...best.values()].sort((a, b) => stem(a).localeCompare(stem(b)))
    const filled = all.length > 1 ? all.filter(this.#hasTurns) : all
    const latest = filled.at(-1) ?? all.at(-1)
    if (!latest || filled.length < 2) return latest
    this.#scattered.add(latest.sessionId)
    return { ...latest, earlier: filled.slice(0, -1) }
  }
}

function startOf(path: string): string {
  try {
    const bytes = openBytes(path)
    try {
      return bytes.read(0, headerBytes).toString('latin1')
    } finally {
      bytes.close()
    }
  } catch {
    // Reading the session tells why.
    return ''
  }
}
