/** What OpenCode, Gemini CLI, Copilot, Qwen Code and pi call the things that a script has them do. */
import { resolve } from 'node:path'
import type { Action, Call } from './script.ts'

type Plan = Extract<Action, { plan: unknown }>['plan']

interface Tools {
  shell(command: string): Call
  read(path: string): Call
  write(path: string, content: string): Call
  edit(path: string, from: string, to: string): Call
  plan?(steps: Plan): Call
  subagent?(prompt: string, title: string): Call
}

const call = (name: string, input: object): Call => ({ name, input })

export const opencodeTools: Tools = {
  shell: (command) => call('bash', { command }),
  read: (filePath) => call('read', { filePath }),
  write: (filePath, content) => call('write', { filePath, content }),
  edit: (filePath, oldString, newString) => call('edit', { filePath, oldString, newString }),
  plan: (steps) => call('todowrite', { todos: steps.map((step) => ({ ...step, priority: 'medium' })) }),
  subagent: (prompt, description) => call('task', { description, prompt, subagent_type: 'general' }),
}

export const geminiTools: Tools = {
  shell: (command) => call('run_shell_command', { command }),
  read: (path) => call('read_file', { file_path: path }),
  write: (path, content) => call('write_file', { file_path: path, content }),
  edit: (path, from, to) => call('replace', { file_path: path, instruction: 'Edit', old_string: from, new_string: to }),
  plan: (steps) =>
    call('write_todos', { todos: steps.map(({ content, status }) => ({ description: content, status })) }),
  subagent: (prompt) => call('invoke_agent', { agent_name: 'generalist', prompt }),
}

export const copilotTools: Tools = {
  shell: (command) => call('bash', { command, description: 'Run a command' }),
  read: (path) => call('view', { path }),
  write: (path, content) => call('create', { path, file_text: content }),
  edit: (path, from, to) => call('edit', { path, old_str: from, new_str: to }),
  subagent: (prompt, title) =>
    call('task', { description: title, prompt, agent_type: 'general-purpose', name: 'helper', mode: 'sync' }),
}

export const qwenTools: Tools = {
  shell: (command) => call('run_shell_command', { command, is_background: false }),
  read: geminiTools.read,
  write: geminiTools.write,
  edit: (path, from, to) => call('edit', { file_path: path, old_string: from, new_string: to }),
}

export const piTools: Tools = {
  shell: (command) => call('bash', { command }),
  read: (path) => call('read', { path }),
  write: (path, content) => call('write', { path, content }),
  edit: (path, oldText, newText) => call('edit', { path, edits: [{ oldText, newText }] }),
}

export function callsWith(tools: Tools, action: Action, cwd: string): Call[] {
  if ('shell' in action) return [tools.shell(action.shell)]
  if ('read' in action) return [tools.read(resolve(cwd, action.read))]
  if ('write' in action) return [tools.write(resolve(cwd, action.write), action.content)]
  if ('edit' in action) {
    const path = resolve(cwd, action.edit)
    return [tools.read(path), tools.edit(path, action.from, action.to)]
  }
  if ('plan' in action && tools.plan) return [tools.plan(action.plan)]
  if ('subagent' in action && tools.subagent) return [tools.subagent(action.subagent, action.title)]
  throw new Error(`The script has no tool of this agent for ${JSON.stringify(action)}`)
}
