/** A tool call in one line. */
import { isLeftBranch, type ToolCall } from '../../shared/items'
import { oneLine } from '../../shared/printable'
import { t } from '../app/preferences'
import { shortPath } from './format'

export function describeCall(
  { id, kind, name, title, command, paths, diffs }: ToolCall,
  cwd: string,
): { verb?: string; subject: string; code?: boolean } {
  if (command) return { subject: oneLine(command), code: true }
  const files = [...new Set([...(paths ?? []), ...(diffs ?? []).map((diff) => diff.path)])]
  if (files.length > 0 && (kind === 'read' || kind === 'edit' || kind === 'delete' || kind === 'move')) {
    return {
      verb: t(`transcript.tool.${kind}`),
      subject: files.map((path) => shortPath(path, cwd)).join(', '),
      code: true,
    }
  }
  const subject = oneLine(title ?? (kind === 'plan' ? t('transcript.tool.plan') : name) ?? t('transcript.tool.other'))
  if (isLeftBranch(id)) return { verb: t('logs.leftBranch'), subject }
  return kind === 'subagent' ? { verb: t('transcript.tool.subagent'), subject } : { subject }
}
