/** How the scripted model answers the stand-in dsh: with dsh's tools, and in the chunks that dsh streams inside. */
import { type Action, type Call, chunksOf, type Dialect } from '../model/script.ts'

export const dsh: Dialect = {
  read: ({ prompt, answeredCall, cwd }) => ({ prompt, answeredCall, cwd, wantsTitle: false }),

  replies: (action) => [{ call: callOf(action) }],

  async *events(reply, ids) {
    if (reply.think) {
      for await (const text of chunksOf({ ...reply, text: reply.think }))
        yield { type: 'reasoning-delta', index: 0, text }
    }
    for await (const text of chunksOf(reply)) yield { type: 'text-delta', index: 1, text }
    if (reply.call) {
      const argumentsDelta = JSON.stringify(reply.call.input)
      yield { type: 'tool-call-delta', index: 2, id: ids.call, name: reply.call.name, argumentsDelta }
    }
    yield { type: 'finish', reason: { kind: reply.call ? 'tool-calls' : 'stop' } }
  },
}

export function callOf(action: Action): Call {
  if ('shell' in action) {
    const escalation = action.approval && { sandbox_permissions: 'danger-full-access' }
    return { name: 'bash', input: { command: action.shell, ...escalation } }
  }
  if ('read' in action) return { name: 'read', input: { file_path: action.read } }
  if ('edit' in action) {
    return { name: 'edit', input: { file_path: action.edit, old_string: action.from, new_string: action.to } }
  }
  if ('write' in action) return { name: 'write', input: { file_path: action.write, content: action.content } }
  if ('plan' in action) return { name: 'todo_write', input: { todos: action.plan } }
  if ('propose' in action) return { name: 'exit_plan_mode', input: { plan: action.propose } }
  if ('subagent' in action) return { name: 'subagent', input: { description: action.title, prompt: action.subagent } }
  if ('question' in action) return { name: 'ask_user_question', input: { questions: [action] } }
  return { name: `mcp__${action.mcp}__${action.tool}`, input: action.input ?? {} }
}
