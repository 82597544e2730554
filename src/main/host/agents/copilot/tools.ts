/** Copilot's tool calls and their results. A result is mapped without its call, which may be on another page. */
import type { ToolCall, ToolKind, ToolStatus } from '../../../../shared/items'
import { type Fields, fields, number, otherArguments, parseFields, records, string, strings } from '../logs/json'
import { editOf, hunksOf, parsePatch } from '../logs/patch'

type Description = Omit<ToolCall, 'id'> & { shown?: string[] }

/** How a command's output ends, in newer versions and in older ones. */
const exitLine = /\n?<(?:shellId: \S+ completed|exited) with exit code (-?\d+)>\s*$/

/** `call` is a request of the model's, or the start of its execution. */
export function describeCall(call: Fields): Omit<ToolCall, 'id'> {
  const name = string(call.toolName ?? call.name)
  const text = string(call.arguments)
  // A patch is given as bare text.
  const input = text === undefined ? fields(call.arguments) : (parseFields(text) ?? { input: text })
  const { shown, ...description } = describe(name, input)
  const [server, tool] = strings([call.mcpServerName, call.mcpToolName])
  return { name, ...description, ...(tool && { title: `${server}: ${tool}` }), input: otherArguments(input, shown) }
}

function describe(name: string | undefined, input: Fields): Description {
  const titled = (kind: ToolKind, key: string): Description => ({ kind, title: string(input[key]), shown: [key] })
  const named = strings([input.path, input.paths].flat())
  const paths = named.length > 0 ? named : undefined
  const edit = (oldText: string | null, newText: unknown): Description => ({
    kind: 'edit',
    paths,
    diffs: paths?.map((path) => ({ path, oldText, newText: string(newText) ?? '' })),
    shown: ['command', 'path', 'file_text', 'old_str', 'new_str'],
  })
  // Older versions have one tool for files, with a command.
  switch (name === 'str_replace_editor' ? input.command : name) {
    case 'bash':
    case 'powershell':
      return { ...titled('execute', 'description'), command: string(input.command), shown: ['command', 'description'] }
    case 'local_shell':
      return { kind: 'execute', command: string(input.command), shown: ['command', 'description'] }
    case 'view':
      return { kind: 'read', paths, shown: ['command', 'path'] }
    case 'create':
      return edit(null, input.file_text)
    case 'edit':
    case 'insert':
    case 'str_replace':
      return edit(string(input.old_str) ?? '', input.new_str)
    case 'apply_patch':
      return {
        kind: 'edit',
        ...editOf(parsePatch(string(input.input ?? input.patch) ?? '')),
        shown: ['input', 'patch'],
      }
    case 'glob':
    case 'grep':
    case 'rg':
      return { ...titled('search', 'pattern'), paths, shown: ['pattern', 'path', 'paths'] }
    case 'web_fetch':
      return titled('fetch', 'url')
    case 'web_search':
      return titled('fetch', 'query')
    case 'task':
      return { ...titled('subagent', 'description'), prose: string(input.prompt), shown: ['description', 'prompt'] }
    case 'exit_plan_mode':
      return { kind: 'plan', prose: string(input.summary), shown: ['summary'] }
    case 'task_complete':
      return { kind: 'other', prose: string(input.summary), shown: ['summary'] }
    case 'update_todo':
      return { kind: 'plan' }
    case 'report_intent':
      return titled('think', 'intent')
    case 'ask_user':
      return titled('other', 'question' in input ? 'question' : 'message')
    case 'skill':
      return titled('other', 'skill')
    case 'sql':
      return titled('other', 'description')
    default:
      return { kind: 'other' }
  }
}

export function toolResult(data: Fields): Omit<ToolCall, 'id'> {
  const [result, error] = [fields(data.result), fields(data.error)]
  const text = string(error.message) ?? string(data.error) ?? string(result.content) ?? ''
  const told = exitLine.exec(text)?.[1]
  const exitCode = number(fields(data.shellExecution).exitCode) ?? (told === undefined ? undefined : Number(told))
  const isRefused = error.code === 'rejected' || error.code === 'denied'
  const status: ToolStatus = isRefused ? 'rejected' : data.success === false || exitCode ? 'failed' : 'completed'
  return { status, output: text.replace(exitLine, ''), exitCode, diffs: recordedDiffs(data) }
}

/** With the lines around a change, which the call lacks. Copilot's diff counts a last line break as one more line. */
function recordedDiffs({ fileEdits, result }: Fields): ToolCall['diffs'] {
  const [{ path, kind } = {}, other] = records(fileEdits)
  const diff = string(fields(result).detailedContent) ?? ''
  if (other || kind !== 'edit' || typeof path !== 'string' || !diff.includes('\n@@')) return undefined
  return hunksOf(path, diff.slice(diff.indexOf('\n@@') + 1).replace(/\n \n*$/, '\n'))
}
