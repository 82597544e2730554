/** What a Gemini CLI log says of its session, from its two ends. */
import { dirname } from 'node:path'
import { oneLine } from '../../../../shared/printable'
import { known } from '../../../../shared/rows'
import { titleWithoutBrief } from '../../../../shared/session-mention'
import { openBytes } from '../logs/bytes'
import { withUpperDrive } from '../logs/folder'
import { fields, string, time } from '../logs/json'
import { type Lines, withLines } from '../logs/lines'
import type { LogFile } from '../logs/store'
import { headBytes, promptTitle, refuseLog } from '../logs/summary'
import type { StoredSummary } from '../source'
import type { Folders } from './folders'
import { type GeminiFile, parseId } from './layout'
import { openFile, openLog } from './log'
import { messageItems } from './messages'
import { isPrompt, messageOf } from './records'
import { isWholeFile, wholeFileEnds } from './whole-file'

/** Gemini CLI adds its title to a session once that is over. */
const titleReachBytes = 64 * 1024
const turnReachBytes = 4 * 1024 * 1024
const pathReachBytes = 256 * 1024

export function summarize(file: GeminiFile, folders: Folders): StoredSummary | undefined {
  const ends = isWholeFile(file.path) && !file.earlier ? wholeFileEnds(file) : undefined
  const quick = ends && withLines(ends.lines, (lines) => read(file, lines, folders))
  if (quick?.cwd) return known({ ...quick, updatedAt: ends?.updatedAt })
  return withLines(openLog(file), (lines) => read(file, lines, folders))
}

/** One that cannot be read counts, so that reading the session tells why. */
export function hasTurns(file: LogFile): boolean {
  try {
    return withLines(openFile(file), (lines) => firstPrompt(lines) !== undefined)
  } catch {
    return true
  }
}

function read(file: LogFile, lines: Lines, folders: Folders): StoredSummary | undefined {
  const [first] = lines.forwards()
  const header = first?.row ?? {}
  const prompt = firstPrompt(lines)
  if (prompt === undefined)
    return header.sessionId === undefined && header.id === undefined && !header.$set ? refuseLog(file) : undefined
  if (header.kind === 'subagent' && !parseId(file.sessionId).agentId) return undefined
  const named = lines
    .containing('"summary":', lines.size, lines.size - titleReachBytes)
    .find(({ head }) => head.startsWith('{"$set":{"summary"'))
  const title = string(fields(named?.row?.$set).summary ?? header.summary)
  return known({
    cwd: folderOf(file, lines, folders),
    title: oneLine(title && titleWithoutBrief(title)) || prompt || undefined,
    updatedAt: lastTurn(lines),
  })
}

/** Empty where it cannot be told. */
export function folderOf(file: LogFile, lines: Lines, folders: Folders): string {
  const chats = parseId(file.sessionId).agentId ? dirname(dirname(file.path)) : dirname(file.path)
  const cwd = folders.of(dirname(chats), () => lines.read(0, Math.min(lines.size, pathReachBytes)).toString())
  return withUpperDrive(cwd ?? '')
}

/** A slash command names the session only when no other prompt does. */
function firstPrompt(lines: Lines): string | undefined {
  let command: string | undefined
  for (const line of lines.forwards(0, Math.min(lines.size, headBytes))) {
    const message = messageOf(line)
    if (!message || !isPrompt(message)) continue
    const title = promptTitle(messageItems(message, '', () => undefined)) ?? ''
    if (!/^\/[\w:-]+( |$)/.test(title)) return title
    command ??= title
  }
  return command
}

/** Resuming a session also writes to it. */
function lastTurn(lines: Lines): number | undefined {
  for (const line of lines.backwards()) {
    if (line.end < lines.size - turnReachBytes) break
    const message = messageOf(line)
    if (message?.model !== undefined || isPrompt(message)) return time(message?.timestamp)
  }
  return undefined
}

/** The time that Gemini CLI goes by when it deletes old sessions. A file's own time changes when it is copied. */
export function lastUpdated(file: LogFile): number {
  try {
    const logged = withLines(openBytes(file.path), (lines) => {
      // A whole file has it near its start.
      const [line] = lines.containing(
        '"lastUpdated":',
        isWholeFile(file.path) ? Math.min(lines.size, 1024) : lines.size,
      )
      return [...(line?.bytes.toString().matchAll(/"lastUpdated": ?"([^"]+)"/g) ?? [])].at(-1)?.[1]
    })
    return time(logged) ?? file.modifiedAt
  } catch {
    // Listing it tells why it cannot be read.
    return file.modifiedAt
  }
}
