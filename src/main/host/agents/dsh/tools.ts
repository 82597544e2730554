/** What dsh's tools do, from their names and arguments. Its adapter says no more than those two. */
import type { FileDiff, ToolCall } from '../../../../shared/items'
import { imagesIn, textIn } from './content'
import { fields, records, string, type Fields, otherArguments, parseFields, strings } from '../logs/json'
import { editOf, parsePatch } from '../logs/patch'

type Details = Omit<ToolCall, 'id'>

const shownByDiff = 'command file_path path old_string new_string old_str new_str content file_text'.split(' ')

export function describeCall(name: string | undefined, input: Fields): Details {
  const text = (key: string) => string(input[key])
  const path = text('file_path') ?? text('path')
  const paths = path === undefined ? undefined : [path]
  const edit = (oldText: string | null, newText = ''): Details => ({
    kind: 'edit',
    paths,
    // What is left includes any request to leave the sandbox, which the user has to see to approve it.
    input: otherArguments(input, shownByDiff),
    diffs: path === undefined ? undefined : [{ path, oldText, newText }],
  })
  switch (name === 'str_replace_editor' ? `editor ${text('command')}` : name) {
    case 'bash':
    case 'pwsh': {
      const rest = otherArguments(input, ['command', 'description'])
      return { kind: 'execute', command: text('command'), title: text('description'), input: rest }
    }
    case 'read':
    case 'read_image':
    case 'editor view':
      return { kind: 'read', paths }
    case 'edit':
      return edit(text('old_string') ?? '', text('new_string'))
    case 'editor str_replace':
    case 'editor insert':
      return edit(text('old_str') ?? '', text('new_str'))
    case 'write':
    case 'editor create':
      return edit(null, text('content') ?? text('file_text'))
    case 'apply_patch':
      return { kind: 'edit', ...editOf(parsePatch(text('input') ?? '')), input: otherArguments(input, ['input']) }
    case 'glob':
    case 'grep':
      return { kind: 'search', title: text('pattern'), paths }
    case 'web_search':
      return { kind: 'fetch', title: text('query') ?? strings(input.queries).join(' · ') }
    case 'web_fetch':
      return { kind: 'fetch', title: text('url') }
    case 'todo_write':
      return { kind: 'plan' }
    case 'exit_plan_mode':
      return { kind: 'plan', prose: text('plan') }
    case 'subagent':
    case 'subagent_fork':
      return { kind: 'subagent', title: text('description'), prose: text('prompt') }
    default:
      return { kind: 'other', title: text('name'), input: otherArguments(input) }
  }
}

/** `arguments` is the model's own text, which need not be JSON. */
export function describeLogged(call: Fields): Details {
  const name = string(call.name)
  const raw = string(call.arguments) ?? '{}'
  const input = parseFields(raw)
  return { name, ...(input ? describeCall(name, input) : { kind: 'other', input: { arguments: raw } }) }
}

/** A command that exits with an error is no error to dsh, which only appends a marker to its output. */
export function describeOutput(text: string): Pick<Details, 'output' | 'exitCode'> {
  const marker = /\n\[exit code: (\d+)\]$/.exec(text.slice(-32))
  return marker ? { output: text.slice(0, -marker[0].length), exitCode: Number(marker[1]) } : { output: text }
}

/** `findCall` gives the data of the row that started the call, and is only asked where the result is not enough. */
export function describeResult(result: Fields, findCall: () => Fields | undefined): Details {
  const message = fields(result.message)
  const meta = fields(result.meta)
  const path = string(meta.path)
  const images = imagesIn(message.content)
  const lines = records(meta.lines).map((line) => string(line.text))
  const output = lines.length > 0 ? { output: lines.join('\n') } : describeOutput(textIn(message.content))
  const cancelled = /^ABORTED|^TOOL_NOT_STARTED$/.test(string(fields(result.error).code) ?? '')

  let diffs: FileDiff[] | undefined = records(meta.diffs).map((diff) => ({
    path: string(diff.path) ?? path ?? '',
    oldText: string(diff.oldText) ?? null,
    newText: string(diff.newText) ?? null,
  }))
  if (diffs.length === 0) {
    // A new file has no excerpts, but only the result knows its whole path.
    const call = path !== undefined && Array.isArray(meta.diffs) ? findCall() : undefined
    diffs = call && describeLogged(call).diffs?.map((diff) => ({ ...diff, path: path ?? diff.path }))
  }
  return {
    ...output,
    status: cancelled ? 'cancelled' : message.isError === true || output.exitCode ? 'failed' : 'completed',
    paths: path === undefined ? undefined : [path],
    images: images.length > 0 ? images : undefined,
    diffs,
  }
}
