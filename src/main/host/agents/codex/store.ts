/** Codex's store, from its plain files alone. Its databases are never opened: even a reader of those takes locks. */
import { basename, join } from 'node:path'
import type { Problem } from '../../../../shared/problem'
import { known } from '../../../../shared/rows'
import { namesBelow } from '../../../paths'
import type { Environment } from '../../environment'
import { openBytes } from '../logs/bytes'
import { agentHome, entriesOf, logFileAt } from '../logs/files'
import { withUpperDrive } from '../logs/folder'
import { createHistory, type History } from '../logs/history'
import { type Fields, fields, string, time } from '../logs/json'
import { type Lines, withLines } from '../logs/lines'
import { lockHolders } from '../logs/locks'
import type { LogFile, LogStore } from '../logs/store'
import { branchName, refuseLog } from '../logs/summary'
import { copyEnd, countsIn, startsWithCopy } from './copies'
import { codexLog } from './log'
import { setupOf } from './permissions/logged-setup'
import { observer } from './presence'
import { turnOf } from './presence/turn'
import { isPacked, type Lineage, openLineage, type Rollout, rolloutAt, rolloutsIn, supersedes } from './rollouts'
import { firstPrompt, folderToldToModel, isSubagent, lastTurnTime, latestTurn } from './summary'
import { Titles } from './titles'
import { parseUndoneId, undonePart } from './undone'

/** A session resumed in another folder has moved there, which only its later turns tell. */
const folderReachBytes = 4 * 1024 * 1024

interface CodexStore extends LogStore, History {
  /** How many of the log's counts of tokens were copied from the session that it was forked from. */
  copiedCounts(file: LogFile): number
}

export function createCodexStore(environment: Environment): CodexStore {
  const home = agentHome(environment, 'CODEX_HOME', '.codex')
  const sessions = join(home, 'sessions')
  const archive = join(home, 'archived_sessions')
  const locks = join(home, 'thread-writer-locks')
  const index = join(home, 'session_index.jsonl')
  const titles = new Titles(index)
  const threads = new Map<string, Rollout>()
  const rollouts = new Map<string, Rollout>()

  /** From the headers read so far: the rollout that each path builds on, and each thread's subagents. */
  const bases = new Map<string, string>()
  const subagents = new Map<unknown, Set<string>>()
  /** Plain rollouts in the current format that build on none. Their headers are large, and need not be read again. */
  const standalone = new Set<string>()
  const ownStarts = new Map<string, number>()

  function remember(rollout: Rollout): void {
    if (supersedes(rollout, threads.get(rollout.threadId))) threads.set(rollout.threadId, rollout)
    if (supersedes(rollout, rollouts.get(rollout.rolloutId))) rollouts.set(rollout.rolloutId, rollout)
  }

  function walk(problems?: Problem[]): void {
    threads.clear()
    rollouts.clear()
    for (const root of [sessions, archive]) for (const rollout of rolloutsIn(root, problems)) remember(rollout)
  }

  /** Walks the folders again only when the file is not where it last was. */
  function find(among: Map<string, Rollout>, id: string): LogFile | undefined {
    const lookUp = (path = among.get(id)?.path) => (path === undefined ? undefined : logFileAt(id, path))
    const file = lookUp()
    if (file) return file
    walk()
    return lookUp()
  }

  function locate(sessionId: string): LogFile | undefined {
    const undone = parseUndoneId(sessionId)
    const file = undone ? find(rollouts, undone.rolloutId) : find(threads, sessionId)
    return file && { ...file, sessionId }
  }

  function open({ path, sessionId: id }: LogFile, headOnly?: boolean): Lineage {
    const lineage = standalone.has(path)
      ? { bytes: openBytes(path), header: { id, history_mode: 'paginated' }, gaps: [], parts: [{ start: 0, path }] }
      : openLineage(path, (base) => find(rollouts, base)?.path, headOnly)
    const undone = parseUndoneId(id)
    return undone ? undonePart(lineage, undone) : lineage
  }

  function predecessorOf(path: string): Rollout | undefined {
    const own = rolloutAt(path)
    if (!own || own.rolloutId === own.threadId) return undefined
    const earlier = [...rollouts.values()].filter(
      (other) => other.threadId === own.threadId && other.rolloutId !== own.rolloutId && supersedes(own, other),
    )
    return earlier.find((candidate) => earlier.every((other) => other === candidate || supersedes(candidate, other)))
  }

  /** A user's fork goes on from its copy, but a subagent's would only repeat the turns that it shows among. */
  function ownStart(path: string, header: Fields, lines: Lines): number {
    if (!isSubagent(header) || !startsWithCopy(header)) return 0
    const start = ownStarts.get(path) ?? copyEnd(lines, header) ?? 0
    if (start > 0 && start < lines.size) ownStarts.set(path, start)
    return start
  }

  const history = createHistory((file) => {
    const lineage = open(file)
    return codexLog(lineage, {
      predecessorOf: (path) => predecessorOf(path)?.rolloutId,
      ownStart: (lines) => ownStart(file.path, lineage.header, lines),
      firstPromptOf(sessionId) {
        const other = locate(sessionId)
        return other && withLines(open(other).bytes, firstPrompt)
      },
    })
  })

  function ownHead({ path, sessionId }: LogFile): Lineage {
    const lineage = openLineage(path, () => undefined, true)
    const base = baseOf(lineage.header)
    const parent = parentOf(lineage.header)
    if (base) bases.set(path, base)
    const isAlone = !base && !startsWithCopy(lineage.header)
    if (isAlone && !isPacked(path) && lineage.header.history_mode === 'paginated') standalone.add(path)
    else standalone.delete(path)
    if (parent) subagents.set(parent, new Set(subagents.get(parent)).add(sessionId))
    return lineage
  }

  return {
    roots: [sessions, archive, locks, index],
    ...history,
    assembledRows: [
      '"McpToolCall"',
      '"DynamicToolCall"',
      '"unified_diff"',
      '*** Begin Patch',
      '"spawn_agent"',
      '_question_reply>',
      '"mcp_tool_call_end"',
      'web__run',
    ],

    async scan() {
      const problems: Problem[] = []
      walk(problems)
      const files = [...threads.values()].flatMap(({ threadId, path }) => logFileAt(threadId, path, problems) ?? [])
      return { files, problems }
    },

    affects(path) {
      if (path === index) return 'titles'
      if (namesBelow(locks, path)) return 'holders'
      if (!namesBelow(sessions, path) && !namesBelow(archive, path)) return undefined
      const rollout = rolloutAt(path)
      if (!rollout) return basename(path).includes('.') ? undefined : 'unknown'
      remember(rollout)
      return { sessionId: rollout.threadId }
    },

    retitled: () => titles.outdated(),
    locate: async (sessionId) => locate(sessionId),

    async summarize(file) {
      if (file.size === 0 || parseUndoneId(file.sessionId)) return undefined
      const { bytes, header } = ownHead(file)
      const own = withLines(bytes, (lines) => ({
        prompt: isSubagent(header) ? undefined : firstPrompt(lines),
        cwd: string(latestTurn(lines, folderReachBytes).cwd ?? header.cwd) ?? folderToldToModel(lines),
        // Only the start of a packed log has been read.
        updatedAt: isPacked(file.path) ? undefined : (lastTurnTime(lines) ?? startOfOldest(header)),
      }))
      if (header.id === undefined && own.prompt === undefined) return refuseLog(file)
      if (isSubagent(header)) return undefined
      const prompt = baseOf(header) ? (withLines(open(file, true).bytes, firstPrompt) ?? '') : own.prompt
      if (prompt === undefined) return undefined
      return known({
        cwd: withUpperDrive(own.cwd ?? ''),
        title: titles.of(file.sessionId) ?? (prompt || undefined),
        branch: branchName(fields(header.git).branch),
        updatedAt: own.updatedAt,
        archived: namesBelow(archive, file.path) && true,
      })
    },

    async itemsAt(file, offsets) {
      // The file's own bytes are not the log's.
      if (isPacked(file.path) || parseUndoneId(file.sessionId)) return undefined
      if (!standalone.has(file.path)) ownHead(file).bytes.close()
      return bases.has(file.path) ? undefined : history.itemsAt(file, offsets)
    },

    relatedLogs(file) {
      if (isPacked(file.path)) return undefined
      if (!bases.has(file.path) && !subagents.has(file.sessionId) && !predecessorOf(file.path)) return []
      const paths = new Set([file.path])
      for (const path of paths) {
        const children = [...(subagents.get(rolloutAt(path)?.threadId) ?? [])].map((id) => threads.get(id))
        const earlier = [rollouts.get(bases.get(path) ?? ''), predecessorOf(path)]
        for (const rollout of [...earlier, ...children]) if (rollout) paths.add(rollout.path)
      }
      return [...paths].some(isPacked) ? undefined : [...paths].slice(1)
    },

    copiedCounts(file) {
      const { bytes, header } = open(file)
      return withLines(bytes, (lines) => {
        if (!startsWithCopy(header)) return 0
        const end = copyEnd(lines, header)
        if (end !== undefined) return countsIn(lines, end).length
        const parent = find(threads, string(header.forked_from_id) ?? '')
        const originals = parent ? withLines(open(parent).bytes, countsIn) : []
        return [...countsIn(lines), undefined].findIndex((count, index) => !count || count !== originals[index])
      })
    },

    setup: async (file) => withLines(open(file).bytes, setupOf),

    observe: observer({
      home,
      lockOf: (sessionId) => join(locks, `${sessionId}.lock`),
      // A terminal locks its session long before it writes it, and looking through the folders for that would be slow.
      locate: (sessionId) => (threads.has(sessionId) ? locate(sessionId) : undefined),
      read(file) {
        const { bytes, header } = ownHead(file)
        return withLines(bytes, (lines) => {
          if (isSubagent(header)) return undefined
          const cwd = string(latestTurn(lines, folderReachBytes).cwd ?? header.cwd) ?? ''
          return { cwd, isFromApp: /vscode|desktop/i.test(string(header.originator) ?? ''), turn: turnOf(lines) }
        })
      },
    }),

    async holders() {
      const names = entriesOf(locks).flatMap(({ name }) => (/^[^.].*\.lock$/.test(name) ? [join(locks, name)] : []))
      return Array.from(await lockHolders(names), ([path, pid]) => ({ sessionId: basename(path, '.lock'), pid }))
    },
  }
}

/** The oldest logs have a time only in their header, which names no folder. */
function startOfOldest(header: Fields): number | undefined {
  return header.cwd === undefined ? time(header.timestamp) : undefined
}

function baseOf(header: Fields): string | undefined {
  return string(fields(header.history_base).thread_id)
}

export function parentOf(header: Fields): unknown {
  return header.parent_thread_id ?? fields(fields(fields(header.source).subagent).thread_spawn).parent_thread_id
}
