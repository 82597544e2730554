/** Codex's tool calls, from the finished items of current logs and from the model's raw calls in legacy ones. */
import type { FileDiff, PlanEntry, ToolCall, ToolStatus } from '../../../../shared/items'
import { planEntry } from '../logs/items'
import { type Fields, fields, number, otherArguments, parseFields, records, string, strings } from '../logs/json'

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
    status: statusOf(item.status),
    output: string(item.aggregated_output) ?? string(item.stdout),
    exitCode: number(item.exit_code),
  }
}

export function changeCall(item: Fields): CallFields {
  const diffs = Object.entries(fields(item.changes)).flatMap(([path, value]): FileDiff[] => {
    const change = fields(value)
    const content = string(change.content) ?? ''
    if (change.type === 'add') return [{ path, oldText: null, newText: content }]
    if (change.type === 'delete') return [{ path, oldText: content, newText: null }]
    return hunksOf(string(change.move_path) ?? path, string(change.unified_diff) ?? '')
  })
  const status = item.success === false && !item.status ? 'failed' : statusOf(item.status)
  return { ...editCall(diffs), status, output: status === 'failed' ? string(item.stderr) : undefined }
}

function editCall(diffs: FileDiff[]): CallFields {
  return { name: 'apply_patch', kind: 'edit', diffs, paths: [...new Set(diffs.map(({ path }) => path))] }
}

/** Each hunk is a fragment of the file. A patch's first hunk needs no `@@`, and a diff has its file names there. */
function hunksOf(path: string, diff: string): FileDiff[] {
  const [beforeFirst = '', ...hunks] = diff.split(/^@@.*\n/m)
  const isHunk = hunks.length === 0 || (/^[+-]/m.test(beforeFirst) && !/^--- .*\n\+\+\+ /m.test(beforeFirst))
  return (isHunk ? [beforeFirst, ...hunks] : hunks).map((hunk) => ({
    path,
    oldText: sideOf(hunk, '-'),
    newText: sideOf(hunk, '+'),
  }))
}

function sideOf(hunk: string, sign: '-' | '+'): string {
  const lines = hunk.split('\n').filter((line) => line.startsWith(sign) || line.startsWith(' '))
  return lines.map((line) => `${line.slice(1)}\n`).join('')
}

/** The patch language of `apply_patch`. */
function patchDiffs(patch: string): FileDiff[] {
  return patch.split(/^\*\*\* (?=(?:Add|Update|Delete) File: )/m).flatMap((section): FileDiff[] => {
    const [heading = '', action, path] = /^(Add|Update|Delete) File: (.+)\n?/.exec(section) ?? []
    if (path === undefined) return []
    const body = section.slice(heading.length)
    if (action === 'Update') return hunksOf(path, body)
    return [
      action === 'Add' ? { path, oldText: null, newText: sideOf(body, '+') } : { path, oldText: '', newText: null },
    ]
  })
}

export function namedCall(server: unknown, tool: unknown, input: unknown): CallFields {
  const title = [string(server), string(tool)].filter(Boolean).join(': ')
  return { name: string(tool), kind: 'other', title, input: otherArguments(fields(input)) }
}

function argumentsOf(call: Fields): Fields {
  return parseFields(string(call.arguments) ?? '') ?? fields(call.action)
}

/** A call as the model made it. */
export function rawCall(call: Fields): CallFields {
  const name = string(call.name)
  const input = argumentsOf(call)
  const source = string(call.input) ?? string(input.input)
  const command = commandOf(input.cmd ?? input.command)
  if (name === 'apply_patch') return editCall(patchDiffs(source ?? ''))
  if (command?.startsWith('apply_patch ')) return editCall(patchDiffs(strings(input.command)[1] ?? command))
  if (command !== undefined && !name?.includes('__')) return { name, kind: 'execute', command }
  if (name === 'exec') return { name, kind: 'execute', command: source }
  if (name === 'view_image') return { name, kind: 'read', paths: strings([input.path]) }
  if (name === 'spawn_agent') return { name, kind: 'subagent', title: taskTitle(input), prose: taskOf(input) }
  return { name, kind: 'other', input: otherArguments(source === undefined ? input : { input: source }) }
}

/** Task names are identifiers, such as `count_files`. */
function taskTitle(input: Fields): string | undefined {
  const words = string(input.task_name)?.replaceAll('_', ' ')
  return words && words.charAt(0).toUpperCase() + words.slice(1)
}

/** Some providers encrypt what a subagent is told. */
function taskOf(input: Fields): string | undefined {
  const message = string(input.message)
  return message?.startsWith('gAAAA') ? undefined : message
}

/** A result as the model was given it: JSON, or text under a few lines of heading. */
export function rawResult(output: string): CallFields {
  if (output.startsWith('aborted by user')) return { status: 'cancelled' }
  if (/^(exec command|patch) rejected by user/.test(output)) return { status: 'rejected' }
  const wrapped = output.startsWith('{"output"') ? parseFields(output) : undefined
  const heading = /^(?:(?:Chunk ID|Wall time|Exit code|Process|Original token|Total output|Script).*\n){1,6}Output:\n/
  const [head = ''] = heading.exec(output) ?? []
  const code = /^(?:Exit code:|Process exited with code) (-?\d+)/m.exec(head)?.[1]
  const exitCode = number(fields(wrapped?.metadata).exit_code) ?? (code === undefined ? undefined : Number(code))
  const failed = Boolean(exitCode) || head.startsWith('Script failed')
  return {
    status: failed ? 'failed' : 'completed',
    exitCode,
    output: string(wrapped?.output) ?? output.slice(head.length),
  }
}

/** Plans are logged only as the model's call, which is JSON or else a script with the plan written out in it. */
export function planOf(call: Fields): PlanEntry[] | undefined {
  if (call.name === 'update_plan') {
    return records(argumentsOf(call).plan).map((entry) => planEntry(string(entry.step), entry.status))
  }
  const script = call.name === 'exec' ? (string(call.input) ?? '') : ''
  const start = script.lastIndexOf('tools.update_plan(')
  if (start < 0) return undefined
  const entry = /\bstep"?: ?"((?:[^"\\\n]|\\.){0,2000})",\s*"?status"?: ?"(\w+)"/g
  const entries = Array.from(script.slice(start).matchAll(entry), ([, step, status]) =>
    planEntry(string(parseFields(`{"step":"${step}"}`)?.step) ?? step, status),
  )
  return entries.length > 0 ? entries : undefined
}
