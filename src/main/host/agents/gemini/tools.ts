/** Gemini CLI's tool calls. A call is logged with its result, in the reply that made it. */
import type { FileDiff, ImageBlock, ToolCall, ToolKind, ToolStatus } from '../../../../shared/items'
import type { ImageLocator } from '../logs/history'
import { type Fields, fields, list, otherArguments, records, string, strings } from '../logs/json'
import { hunksOf } from '../logs/patch'
import { partsOf } from './records'

type Description = Omit<ToolCall, 'id'> & { shown?: string[] }

/** Instructions of a subfolder, which come with the first result from there. */
export const discovered = /\n\n--- Newly Discovered Project Context ---\n([^]*)\n--- End Project Context ---/

export const masked = '<tool_output_masked>'

export function describeTool(name: string | undefined, input: Fields): Omit<ToolCall, 'id'> {
  const { shown = [], ...description } = describe(name, input)
  return { name, ...description, input: otherArguments(input, [...shown, 'wait_for_previous']) }
}

function describe(name: string | undefined, input: Fields): Description {
  const titled = (kind: ToolKind, key: string): Description => ({ kind, title: string(input[key]), shown: [key] })
  // Older versions have other names for the same argument.
  const pathKeys = ['file_path', 'absolute_path', 'dir_path', 'path']
  const [path] = strings(pathKeys.map((key) => input[key]))
  const paths = path === undefined ? undefined : [path]
  const edit = (oldText: unknown, newText: unknown): Description => ({
    kind: 'edit',
    paths,
    diffs: paths?.map((path) => ({ path, oldText: string(oldText) || null, newText: string(newText) ?? '' })),
    shown: [...pathKeys, 'content', 'old_string', 'new_string', 'instruction'],
  })
  switch (name) {
    case 'run_shell_command':
      return { ...titled('execute', 'description'), command: string(input.command), shown: ['command', 'description'] }
    case 'read_file':
    case 'list_directory':
      return { kind: 'read', paths, shown: pathKeys }
    case 'read_many_files':
      return { kind: 'read', paths: strings(input.include ?? input.paths), shown: ['include', 'paths'] }
    case 'write_file':
      return edit(undefined, input.content)
    case 'replace':
      return edit(input.old_string, input.new_string)
    case 'glob':
    case 'grep_search':
    case 'search_file_content':
      return { ...titled('search', 'pattern'), paths, shown: ['pattern', ...pathKeys] }
    case 'web_fetch':
      return titled('fetch', 'url' in input ? 'url' : 'prompt')
    case 'google_web_search':
      return titled('fetch', 'query')
    case 'invoke_agent':
    case 'delegate_to_agent':
      return { ...titled('subagent', 'agent_name'), prose: string(input.prompt), shown: ['agent_name', 'prompt'] }
    case 'codebase_investigator':
      return { kind: 'subagent', title: name, prose: string(input.objective), shown: ['objective'] }
    case 'write_todos': {
      const current = records(input.todos).find(({ status }) => status === 'in_progress')
      return { kind: 'plan', title: string(current?.description) }
    }
    case 'enter_plan_mode':
      return titled('plan', 'reason')
    case 'exit_plan_mode':
      return titled('plan', 'plan_path' in input ? 'plan_path' : 'plan_filename')
    case 'update_topic':
      return titled('think', 'title')
    case 'ask_user':
      return { kind: 'other', title: string(records(input.questions)[0]?.question) }
    case 'activate_skill':
      return titled('other', 'name')
    default:
      return { kind: 'other' }
  }
}

/** Undefined while the call is open. */
export function toolResult(call: Fields, image: ImageLocator): Omit<ToolCall, 'id'> | undefined {
  if (call.status !== 'success' && call.status !== 'error' && call.status !== 'cancelled') return undefined
  const parts = partsOf(call.result)
  // Some versions store the results of a whole step with each of its calls.
  const answers = records(parts.map((part) => part.functionResponse))
  const answer = answers.find(({ id }) => id === call.id) ?? answers[0] ?? {}
  const { output, error } = fields(answer.response)
  const given = string(error) ?? string(output) ?? string(call.result)
  // Older versions write over an output once they hide it from the model.
  const text =
    (given === undefined || given.startsWith(masked) ? displayed(call.resultDisplay) : '') || unwrapped(given ?? '')
  const images = [...records(answer.parts), ...parts].flatMap((part): ImageBlock | [] => imageOf(part, image) ?? [])
  const status =
    call.status === 'success' ? 'completed' : refusalIn(text, call.status === 'error' ? 'failed' : 'cancelled')
  const diffs = recordedDiffs(fields(call.resultDisplay))
  return {
    status,
    output: text,
    images: images.length > 0 ? images : undefined,
    ...(diffs && { diffs, paths: diffs.slice(0, 1).map(({ path }) => path) }),
    ...(call.name === 'run_shell_command' && status === 'completed' && commandResult(text)),
  }
}

export function refusalIn<Otherwise>(error: string, otherwise: Otherwise): ToolStatus | Otherwise {
  const refused = /^Tool "[^"]*" was canceled by the user|^\[Operation Cancelled\] Reason: User (denied|did not allow)/
  return refused.test(error) ? 'rejected' : otherwise
}

export function imageOf({ inlineData }: Fields, image: ImageLocator): ImageBlock | undefined {
  return image(string(fields(inlineData).mimeType), string(fields(inlineData).data))
}

/** What the terminal showed: a text, or the lines of a screen in pieces of one style. */
function displayed(display: unknown): string {
  const lines = list(display).map((line) =>
    strings(records(line).map(({ text }) => text))
      .join('')
      .trimEnd(),
  )
  return string(display) ?? lines.join('\n').trimEnd()
}

function unwrapped(text: string): string {
  const bare = text.replace(discovered, '')
  return /^<untrusted_context>\n([^]*)\n<\/untrusted_context>$/.exec(bare)?.[1] ?? bare
}

/** The model gets the output among labelled lines. Newer versions leave out an exit code of zero. */
function commandResult(text: string): Omit<ToolCall, 'id'> | undefined {
  // Such a command is logged as a success.
  if (text.startsWith('Command was cancelled by user')) return { status: 'cancelled' }
  if (text.startsWith('Command was automatically cancelled')) return { status: 'failed' }
  const start = /^(?:Command: [^]*?\nDirectory: .*\n)?Output: /.exec(text)?.[0].length
  if (start === undefined) return undefined
  const lines = text.slice(start).split('\n')
  const facts = new Map<string, string>()
  for (const label of ['Process Group PGID', 'Background PIDs', 'Signal', 'Exit Code', 'Error']) {
    if (lines.length > 1 && lines.at(-1)?.startsWith(`${label}: `))
      facts.set(label, lines.pop()?.slice(label.length + 2) ?? '')
  }
  const told = (label: string) => (facts.get(label) === '(none)' ? undefined : facts.get(label))
  const exitCode = told('Signal') || facts.get('Exit Code') === '(none)' ? undefined : Number(told('Exit Code') ?? 0)
  const output = [lines.join('\n').replace(/^\(empty\)$/, ''), told('Error')].filter(Boolean).join('\n')
  return {
    output,
    exitCode: Number.isInteger(exitCode) ? exitCode : undefined,
    status: exitCode === 0 ? 'completed' : 'failed',
  }
}

/** What was really changed, which can differ from what the model asked for. Older versions give no path. */
function recordedDiffs({ filePath: path, fileDiff, isNewFile, newContent }: Fields): FileDiff[] | undefined {
  if (typeof path !== 'string' || typeof fileDiff !== 'string') return undefined
  if (isNewFile === true) return [{ path, oldText: null, newText: string(newContent) ?? '' }]
  return fileDiff.includes('\n@@') ? hunksOf(path, fileDiff.slice(fileDiff.indexOf('\n@@') + 1)) : undefined
}
