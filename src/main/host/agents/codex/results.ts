/**
 * How a call went, from the result that the model was given. Codex does not log whether that was an error. But it
 * wraps whatever a command or a patch gives, so words of its own in place of that mean that it never ran.
 */
import type { ToolKind } from '../../../../shared/items'
import { fields, isFields, number, parseFields, records, string, strings } from '../logs/json'
import type { CallFields } from './tools'

export type Result = Pick<CallFields, 'status' | 'exitCode' | 'output'>

const heading = /^(?:(?:Chunk ID|Wall time|Exit code|Process|Original token|Total output|Script).*\n){1,6}Output:\n?/
const refusal =
  /^(?:Script error:\n)?(?:[\w ]+ (?:failed|error)\b.{0,200}Rejected\(\W*)?(?:exec command |patch )?rejected by user/
/** How the errors of other tools start. */
const error =
  /^(?:unsupported (?:custom tool )?call|failed to |unable to |err: |tool call error|[\w/ ]{1,40} (?:failed|is unavailable)\b)/

/** `kind` is that of the call, where it is known. */
export function resultOf(logged: unknown, kind?: ToolKind): Result {
  const parts = partsOf(logged)
  const text = parts.join('')
  if (/^(?:Wall time.*\n)?aborted(?: by user|$)/.test(text)) return { status: 'cancelled' }
  if (refusal.test(text)) return { status: 'rejected' }
  if (text.startsWith('Script ') && heading.test(text)) return scriptResult(parts)
  const wrapped = unwrap(text)
  if (wrapped) return wrapped
  const neverRan = kind === 'execute' || (kind === 'edit' && !text.startsWith('Success'))
  const failed = neverRan || error.test(text) || fields(logged).success === false
  return { status: failed ? 'failed' : 'completed', output: text }
}

/** Whether a script went through or a command was started, which is quick to tell. */
export function hasRun(logged: unknown): boolean {
  return /^(?:Script (?:completed|running)|Chunk ID|Process |Exit code)/.test(partsOf(logged)[0] ?? '')
}

export function threw(logged: unknown): boolean {
  return partsOf(logged)[0]?.startsWith('Script failed') ?? false
}

/** The number by which the model asks again after a script or a command that had not ended. */
export function handleIn(logged: unknown): string | undefined {
  const [head = ''] = heading.exec(partsOf(logged)[0] ?? '') ?? []
  return / running with (\w+ ID \w+)/.exec(head)?.[1]
}

function partsOf(logged: unknown): string[] {
  const content = isFields(logged) ? logged.content : logged
  return typeof content === 'string' ? [content] : strings(records(content).map(({ text }) => text))
}

/** JSON, or text under a few lines of heading, or the one inside the other. */
function unwrap(text: string): Result | undefined {
  if (/^\{"(?:output|chunk_id|wall_time_seconds|exit_code)"/.test(text)) {
    const json = parseFields(text)
    const output = string(json?.output)
    if (output === undefined) return undefined
    const exitCode = number(json?.exit_code ?? fields(json?.metadata).exit_code)
    return (exitCode === undefined && underHeading(output)) || exited(output, exitCode)
  }
  return underHeading(text)
}

function underHeading(text: string): Result | undefined {
  const [head] = heading.exec(text) ?? []
  if (head === undefined) return undefined
  const output = text.slice(head.length)
  const code = /^(?:Exit code:|Process exited with code) (-?\d+)/m.exec(head)?.[1]
  if (code !== undefined) return exited(output, Number(code))
  return (output.startsWith('{"output"') && unwrap(output)) || exited(output)
}

function exited(output: string, exitCode?: number): Result {
  return { status: exitCode ? 'failed' : 'completed', exitCode, output }
}

/** A script gives what it printed, which is often a command's whole result. */
function scriptResult([first = '', ...rest]: string[]): Result {
  const printed = [first.replace(heading, ''), ...rest].filter((part) => part !== '' && part !== '{}')
  if (printed.some((part) => part.startsWith('Script error:') && refusal.test(part))) return { status: 'rejected' }
  const results = printed.map((part) => unwrap(part) ?? exited(part.replace(/^Script error:\n/, '')))
  const exitCode = (results.find((result) => result.exitCode) ?? results.at(-1))?.exitCode
  const output = results.reduce((all, result) => all + (/[^\n]/.test(all.slice(-1)) ? '\n' : '') + result.output, '')
  return { status: exitCode || first.startsWith('Script failed') ? 'failed' : 'completed', exitCode, output }
}
