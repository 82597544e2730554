/** Codex's tool calls, from the items and events in which it logs them once they have finished. */
import type { ToolCall, ToolStatus } from '../../../../shared/items'
import { type Fields, fields, number, otherArguments, records, string, strings } from '../logs/json'
import { editOf, hunksOf, type PatchedFile } from '../logs/patch'

export type CallFields = Omit<ToolCall, 'id'>

export function statusOf(status: unknown): ToolStatus {
  if (status === 'declined') return 'rejected'
  if (status === 'in_progress' || status === 'inProgress') return 'running'
  return status === 'failed' ? 'failed' : 'completed'
}

/** The script itself, where the command only hands one to a shell. */
export function commandOf(command: unknown): string | undefined {
  if (typeof command === 'string') return command
  const words = strings(command)
  if (words.length >= 3 && /^(-l?c|-Command|\/c)$/.test(words.at(-2) ?? '')) return words.at(-1)
  const quoted = words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`))
  return quoted.join(' ') || undefined
}

/** Codex itself recognises the commands that only read or search. */
export function commandCall(item: Fields): CallFields {
  const [action, ...others] = records(item.parsed_cmd)
  const type = others.length === 0 ? action?.type : undefined
  const path = type === 'read' ? string(action?.path) : undefined
  return {
    name: 'exec_command',
    kind: type === 'read' || type === 'list_files' ? 'read' : type === 'search' ? 'search' : 'execute',
    command: commandOf(item.command),
    paths: path === undefined ? undefined : [path],
    // A command that was still waiting for its answer when the turn was stopped is declined too.
    status: item.status === 'declined' ? 'cancelled' : statusOf(item.status),
    output: string(item.aggregated_output) ?? string(item.stdout),
    exitCode: number(item.exit_code),
  }
}

/** The log has the files in any order, and the adapter by name. */
export function changeCall(item: Fields): CallFields {
  const changes = Object.entries(fields(item.changes)).sort(([a], [b]) => (a < b ? -1 : 1))
  const files = changes.map(([path, value]): PatchedFile => {
    const change = fields(value)
    const content = string(change.content) ?? ''
    if (change.type === 'add') return { path, diffs: [{ path, oldText: null, newText: content }] }
    if (change.type === 'delete') return { path, diffs: [{ path, oldText: content, newText: null }] }
    const movedTo = string(change.move_path)
    return { path, movedTo, diffs: hunksOf(movedTo ?? path, string(change.unified_diff) ?? '') }
  })
  const status = item.success === false && !item.status ? 'failed' : statusOf(item.status)
  return { ...editCall(files), status, output: status === 'failed' ? string(item.stderr) : undefined }
}

export function editCall(files: readonly PatchedFile[]): CallFields {
  return { name: 'apply_patch', kind: 'edit', ...editOf(files) }
}

export function namedCall(server: unknown, tool: unknown, input: unknown): CallFields {
  const title = [string(server), string(tool)].filter(Boolean).join(': ')
  return { name: string(tool), kind: 'other', title, input: otherArguments(fields(input)) }
}
