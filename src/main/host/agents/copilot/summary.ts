/** What a Copilot log says of its session, from its two ends. */
import { oneLine } from '../../../../shared/printable'
import { known } from '../../../../shared/rows'
import { titleWithoutBrief } from '../../../../shared/session-mention'
import { withUpperDrive } from '../logs/folder'
import { fields, string, time } from '../logs/json'
import type { Lines } from '../logs/lines'
import type { LogFile } from '../logs/store'
import { branchName, headBytes, promptTitle, refuseLog } from '../logs/summary'
import type { StoredSummary } from '../source'
import { dataOf, typeOf } from './events'
import { promptItems } from './prompts'
import type { Workspace } from './workspace'

const turnReachBytes = 4 * 1024 * 1024
const ofTurn = /^(user\.message|assistant\.message|tool\.execution_complete|abort|session\.error)$/

export function summarize(file: LogFile, lines: Lines, workspace: Workspace): StoredSummary | undefined {
  const { recognised, prompt, ...start } = readHead(lines)
  if (!recognised) return refuseLog(file)
  if (prompt === undefined) return undefined
  const last = lines
    .backwards()
    .find((line) => line.end < lines.size - turnReachBytes || ofTurn.test(typeOf(line) ?? ''))
  // Until it has thought of a name, Copilot takes the first prompt as it got it.
  const name = titleWithoutBrief(workspace.name ?? '').replace(/\s*\[Resource link: [^]*/, '')
  return known({
    cwd: folderOf(lines, workspace),
    title: oneLine(name) || prompt || undefined,
    branch: branchName(workspace.branch ?? start.branch),
    updatedAt: ofTurn.test((last && typeOf(last)) ?? '') ? time(last?.row?.timestamp) : undefined,
  })
}

/** Empty where it cannot be told. */
export function folderOf(lines: Lines, workspace: Workspace): string {
  return withUpperDrive(workspace.cwd ?? readHead(lines).cwd ?? '')
}

function readHead(lines: Lines): Workspace & { recognised?: boolean; prompt?: string } {
  const head: ReturnType<typeof readHead> = {}
  for (const line of lines.forwards(0, Math.min(lines.size, headBytes))) {
    const type = typeOf(line)
    head.recognised ||= type?.includes('.')
    if (type === 'session.start') {
      const { cwd, branch } = fields(dataOf(line).context)
      Object.assign(head, { cwd: string(cwd), branch: string(branch) })
    }
    // The oldest versions name their folder nowhere else.
    if (type === 'session.info')
      head.cwd ??= /^Folder (.+) has been added to trusted/.exec(string(dataOf(line).message) ?? '')?.[1]
    if (type === 'user.message') head.prompt = promptTitle(promptItems('', dataOf(line), undefined, () => undefined))
    // An image is logged before the prompt that it came with.
    if (line.end > headBytes) head.prompt ??= ''
    if (head.prompt !== undefined) break
  }
  return head
}
