/** A tool call as the model made it, directly or from a script. */
import { posix, win32 } from 'node:path'
import type { PlanEntry } from '../../../../shared/items'
import { oneLine } from '../../../../shared/printable'
import { planEntry } from '../logs/items'
import { type Fields, fields, list, otherArguments, parseFields, records, string, strings } from '../logs/json'
import { type PatchedFile, parsePatch } from '../logs/patch'
import { textOf } from './content'
import { callsIn, type ScriptCall } from './script'
import { type CallFields, commandOf, editCall } from './tools'

/** A script that does nothing but hand a patch to `apply_patch`, perhaps in another folder. */
const patchScript =
  /^\s*(?:cd\s+(?:'([^'\n]*)'|"([^"\n]*)"|([^\s;&|]+))\s*&&\s*)?apply_?patch\s*<<-?\s*(['"]?)(\w+)\4[ \t]*\n(\*\*\* Begin Patch[^]*\*\*\* End Patch)\s*\n\5\s*$/

/** The tool with which the model asks the user. */
export const question = 'request_user_input'

export function isCall({ type }: Fields): boolean {
  return type === 'function_call' || type === 'custom_tool_call' || type === 'local_shell_call'
}

/** Undefined unless this is a call of `exec`. */
export function scriptOf({ name, input }: Fields): string | undefined {
  return name === 'exec' ? string(input) : undefined
}

export function directCall(call: Fields): ScriptCall {
  const input = string(call.input) ?? parseFields(string(call.arguments) ?? '') ?? call.action
  return { tool: string(call.name) ?? 'shell', input }
}

/** A patch's paths are given from `folder`, where that is known. */
export function describeCall({ tool: name, input: value }: ScriptCall, folder?: () => string | undefined): CallFields {
  const input = typeof value === 'string' ? { input: value } : fields(value)
  const command = name.includes('__') ? undefined : commandOf(input.cmd ?? input.command)
  const patch = patchIn(name, input, command)
  if (patch) return editCall(parsePatch(patch.text).map((file) => placed(file, [folder?.(), ...patch.folders])))
  if (command !== undefined) return { name, kind: 'execute', command }
  if (name === 'view_image') return { name, kind: 'read', paths: strings([input.path]) }
  if (name === question) return { name, kind: 'other', title: string(records(input.questions)[0]?.question), input }
  if (name === 'update_plan') return { name, kind: 'plan' }
  if (name === 'web__run') return { name: 'web_search', kind: 'fetch', title: searchesIn(input) }
  if (/(^|__)spawn_agent$/.test(name)) return subagentCall(input)
  return { name, kind: 'other', input: otherArguments(input) }
}

function patchIn(name: string, input: Fields, command = ''): { text: string; folders: unknown[] } | undefined {
  if (name === 'apply_patch') return { text: string(input.input) ?? '', folders: [] }
  const [program = '', argument = ''] = strings(input.command)
  if (/^apply_?patch$/.test(program)) return { text: argument, folders: [input.workdir] }
  const [, single, double, bare, , , text] = patchScript.exec(command) ?? []
  return text === undefined ? undefined : { text, folders: [input.workdir, single ?? double ?? bare] }
}

/** Each folder is given from the one before it. */
function placed({ path, movedTo, diffs }: PatchedFile, folders: unknown[]): PatchedFile {
  const place = (name: string) =>
    strings(folders).reduceRight((rest, folder) => {
      if (win32.isAbsolute(rest)) return rest
      return (/^([a-z]:|\\\\)/i.test(folder) ? win32 : posix).join(folder, rest)
    }, name)
  const placedDiffs = diffs.map((diff) => ({ ...diff, path: place(diff.path) }))
  return { path: place(path), movedTo: movedTo && place(movedTo), diffs: placedDiffs }
}

function searchesIn(input: Fields): string | undefined {
  const requests = records(Object.values(input).flatMap(list))
  return strings(requests.map(({ q, ref_id }) => q ?? ref_id)).join(' · ') || undefined
}

function subagentCall(input: Fields): CallFields {
  const message = textOf(input.message ?? input.items)
  // Some providers encrypt what a subagent is told.
  const prose = message && !message.startsWith('gAAAA') ? message : undefined
  // Task names are identifiers, such as `count_files`. Older versions have none.
  const words = string(input.task_name)?.replaceAll('_', ' ')
  const title = words ? words.charAt(0).toUpperCase() + words.slice(1) : prose && oneLine(prose)
  return { name: 'spawn_agent', kind: 'subagent', title, prose }
}

/** Plans are logged only as the model's call. */
export function planOf(call: Fields): PlanEntry[] | undefined {
  const script = scriptOf(call)
  if (call.name !== 'update_plan' && !script?.includes('update_plan')) return undefined
  const calls = script === undefined ? [directCall(call)] : callsIn(script)
  const { plan } = fields(calls.findLast(({ tool }) => tool === 'update_plan')?.input)
  return Array.isArray(plan) ? records(plan).map(({ step, status }) => planEntry(string(step), status)) : undefined
}
