/** A `tool` part holds a call together with its result. */
import type { ImageBlock, ToolCall, ToolKind, ToolStatus } from '../../../../shared/items'
import { type Fields, fields, number, otherArguments, records, string } from '../logs/json'
import { editOf, hunksOf, parsePatch } from '../logs/patch'

type Description = Omit<ToolCall, 'id'> & { shown?: string[] }

/** Some providers count their calls, from 0 in each reply. Such an id alone would make one row of several calls. */
export function callRowId(callId: string | undefined, partId: string): string {
  return callId && callId.length >= 16 && !/[:_-]\d{1,4}$/.test(callId) ? callId : `${callId ?? ''}@${partId}`
}

/** The id under which the adapter tells of a call. */
export function wireId(rowId: string): string {
  return rowId.replace(/@prt_\w+$/, '')
}

export function toolCall(partId: string, part: Fields, images: ImageBlock[]): ToolCall {
  const name = string(part.tool)
  const state = fields(part.state)
  const [input, metadata, time] = [fields(state.input), fields(state.metadata), fields(state.time)]
  const { shown, ...description } = describe(name, input, metadata)
  return {
    id: callRowId(string(part.callID), partId),
    name,
    ...description,
    input: otherArguments(input, shown),
    status: statusOf(state),
    output: outputOf(name, state),
    images: images.length > 0 ? images : undefined,
    exitCode: number(metadata.exit),
    startedAt: number(time.start),
    endedAt: number(time.end),
  }
}

/** The user said no, which ends the turn. A rule's no, or one with a reason, does not. */
export function isDeclined(part: Fields | undefined): boolean {
  return /user (rejected permission to use this specific tool call\.|dismissed this question)/.test(
    string(fields(part?.state).error) ?? '',
  )
}

function describe(name: string | undefined, input: Fields, metadata: Fields): Description {
  const titled = (kind: ToolKind, key: string): Description => ({ kind, title: string(input[key]), shown: [key] })
  switch (name) {
    case 'bash':
    case 'shell':
      return { ...titled('execute', 'description'), command: string(input.command), shown: ['command', 'description'] }
    case 'read':
      return { kind: 'read', paths: pathsOf(input.filePath), shown: ['filePath'] }
    case 'write':
      return edit(input, [{ newString: input.content }])
    case 'edit':
      return edit(input, [input], input.replaceAll === true ? string(metadata.diff) : undefined)
    case 'multiedit':
      return edit(input, records(input.edits))
    case 'apply_patch':
    case 'patch':
      return { kind: 'edit', ...editOf(parsePatch(string(input.patchText) ?? '')), shown: ['patchText'] }
    case 'glob':
    case 'grep':
    case 'list':
      return { ...titled('search', 'pattern'), paths: pathsOf(input.path), shown: ['pattern', 'path'] }
    case 'webfetch':
      return titled('fetch', 'url')
    case 'websearch':
    case 'codesearch':
      return titled('fetch', 'query')
    case 'task':
      return {
        ...titled('subagent', 'description'),
        prose: string(input.prompt),
        childSessionId: string(metadata.sessionId),
        shown: ['description', 'prompt'],
      }
    case 'todowrite':
    case 'todoread':
      return {
        kind: 'plan',
        title: string(records(input.todos).find(({ status }) => status === 'in_progress')?.content),
      }
    case 'plan_enter':
    case 'plan_exit':
      return { kind: 'plan' }
    case 'question':
      return { kind: 'other', title: string(records(input.questions)[0]?.question) }
    case 'skill':
      return titled('other', 'name')
    default:
      return { kind: 'other' }
  }
}

/** OpenCode's own `diff` lacks the lines' common indentation, so it serves only where the input shows too little. */
function edit(input: Fields, changes: Fields[], diff?: string): Description {
  const path = string(input.filePath)
  if (path === undefined) return { kind: 'edit' }
  const proposed = changes.map(({ oldString, newString }) => {
    return { path, oldText: string(oldString) || null, newText: string(newString) ?? '' }
  })
  const shown = ['filePath', 'content', 'oldString', 'newString', 'edits']
  return { kind: 'edit', paths: [path], diffs: diff ? hunksOf(path, diff) : proposed, shown }
}

function pathsOf(path: unknown): string[] | undefined {
  return typeof path === 'string' ? [path] : undefined
}

function statusOf({ status, error, output, metadata }: Fields): ToolStatus {
  if (status === 'pending' || status === 'running') return status
  const { interrupted, exit } = fields(metadata)
  if (status === 'completed') {
    if (/User aborted the command\n<\/\w*metadata>$/.test(string(output)?.slice(-100) ?? '')) return 'cancelled'
    // A command that timed out has no exit code.
    return exit === undefined || exit === 0 ? 'completed' : 'failed'
  }
  const cause = string(error) ?? ''
  if (interrupted === true || cause === 'Tool execution aborted' || cause === 'Cancelled') return 'cancelled'
  return /^(Error: )?The user (rejected|dismissed|has specified a rule)/.test(cause) ? 'rejected' : 'failed'
}

/** Without the wrapping that is there for the model. */
function outputOf(name: string | undefined, state: Fields): string | undefined {
  const metadata = fields(state.metadata)
  if (state.status === 'error') return (metadata.interrupted === true && string(metadata.output)) || string(state.error)
  const output = string(state.output) ?? string(metadata.output)
  if (output === undefined) return undefined
  if (name === 'task') return between(output, '<task_result>\n', '\n</task_result>')
  if (name === 'read') return string(fields(metadata.display).text) ?? output
  return output === '(no output)' ? '' : output
}

function between(text: string, opening: string, closing: string): string {
  const [start, end] = [text.indexOf(opening), text.lastIndexOf(closing)]
  return start < 0 || end < start ? text : text.slice(start + opening.length, end)
}
