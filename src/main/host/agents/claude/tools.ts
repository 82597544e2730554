/** Claude Code's tool calls and their results. A result is mapped without its call, which may be on another page. */
import type { ImageBlock, ToolCall, ToolKind, ToolStatus } from '../../../../shared/items'
import type { ImageLocator } from '../logs/history'
import { type Fields, fields, otherArguments, records, string } from '../logs/json'
import { proposedDiffs, recordedDiffs } from './edits'
import { bareOutput } from './output'

type Description = Omit<ToolCall, 'id'> & { shown?: string[] }

export function describeTool(name: string | undefined, input: Fields): Omit<ToolCall, 'id'> {
  const { shown, ...description } = describe(name, input)
  return { name, ...description, input: otherArguments(input, shown) }
}

function describe(name: string | undefined, input: Fields): Description {
  const titled = (kind: ToolKind, key: string): Description => ({ kind, title: string(input[key]), shown: [key] })
  switch (name) {
    case 'Bash':
    case 'PowerShell':
      return {
        kind: 'execute',
        command: string(input.command),
        title: string(input.description),
        shown: ['command', 'description'],
      }
    case 'Read':
      return { kind: 'read', paths: pathsOf(input.file_path), shown: ['file_path'] }
    case 'Write':
      return edit(input.file_path, [{ new_string: input.content }])
    case 'Edit':
      return edit(input.file_path, [input])
    case 'MultiEdit':
      return edit(input.file_path, records(input.edits))
    case 'NotebookEdit':
      return cellEdit(input)
    case 'Glob':
    case 'Grep':
      return { ...titled('search', 'pattern'), paths: pathsOf(input.path), shown: ['pattern', 'path'] }
    case 'WebFetch':
      return titled('fetch', 'url')
    case 'WebSearch':
    case 'web_search':
      return titled('fetch', 'query')
    case 'Agent':
    case 'Task':
      return { ...titled('subagent', 'description'), prose: string(input.prompt), shown: ['description', 'prompt'] }
    case 'ExitPlanMode':
      return { kind: 'plan', prose: string(input.plan), shown: ['plan'] }
    case 'TodoWrite': {
      const current = records(input.todos).find(({ status }) => status === 'in_progress')
      return { kind: 'plan', title: string(current?.content) }
    }
    case 'TaskCreate':
    case 'TaskUpdate':
    case 'TaskList':
    case 'TaskGet':
      return titled('plan', 'subject')
    case 'AskUserQuestion':
      return { kind: 'other', title: string(records(input.questions)[0]?.question) }
    case 'Skill':
      return titled('other', 'skill')
    default: {
      const [prefix, server, ...tool] = name?.split('__') ?? []
      return { kind: 'other', title: prefix === 'mcp' && tool.length > 0 ? `${server}: ${tool.join('__')}` : undefined }
    }
  }
}

function edit(file: unknown, changes: Fields[]): Description {
  const path = string(file)
  if (path === undefined) return { kind: 'edit' }
  const diffs = proposedDiffs(path, changes)
  const shown = ['file_path', 'content', 'old_string', 'new_string', 'replace_all', 'edits']
  return { kind: 'edit', paths: [path], diffs, shown }
}

/** What the cell held is known only from the result. */
function cellEdit({ notebook_path: path, new_source: source, edit_mode: mode }: Fields): Description {
  if (typeof path !== 'string') return { kind: 'edit' }
  const diffs = mode === 'delete' ? undefined : [{ path, oldText: '', newText: string(source) ?? '' }]
  return { kind: 'edit', paths: [path], diffs, shown: ['notebook_path', 'new_source'] }
}

function pathsOf(path: unknown): string[] | undefined {
  return typeof path === 'string' ? [path] : undefined
}

export function toolResult(block: Fields, row: Fields, image: ImageLocator): Omit<ToolCall, 'id'> {
  const details = fields(row.toolUseResult)
  // A subagent's report is wrapped in instructions for the model; the details have it bare.
  const content = typeof details.agentId === 'string' && details.content ? details.content : block.content
  const parts = records(content)
  const images = parts.flatMap((part): ImageBlock | [] => imageOf(part, image) ?? [])
  const output = bareOutput(string(content) ?? parts.flatMap((part) => textOf(part) ?? []).join('\n'))
  const status = statusOf(block, row, output)
  const exitCode = status === 'failed' ? /^Exit code (\d+)/.exec(output)?.[1] : undefined
  const ranToItsEnd = status === 'completed' && 'stdout' in details && !details.backgroundTaskId
  return {
    status,
    output,
    images: images.length > 0 ? images : undefined,
    exitCode: exitCode ? Number(exitCode) : ranToItsEnd && !details.returnCodeInterpretation ? 0 : undefined,
    diffs: recordedDiffs(details),
  }
}

export function imageOf(block: Fields, image: ImageLocator): ImageBlock | undefined {
  const source = fields(block.source)
  return block.type === 'image' ? image(string(source.media_type), string(source.data)) : undefined
}

function textOf(part: Fields): string | undefined {
  if (part.type === 'tool_reference') return `Tool: ${string(part.tool_name) ?? ''}`
  return string(part.text) ?? string(part.url)
}

function statusOf(block: Fields, row: Fields, output: string): ToolStatus {
  if (fields(row.toolUseResult).interrupted === true) return 'cancelled'
  if (block.is_error !== true) return 'completed'
  const denial = string(row.toolDenialKind)
  const stopped = string(row.toolCallEnded)?.startsWith('stopped') || output.startsWith('[Request interrupted')
  if (stopped || denial === 'interrupted' || denial === 'cancelled') return 'cancelled'
  return denial || output.startsWith("The user doesn't want to proceed") ? 'rejected' : 'failed'
}
