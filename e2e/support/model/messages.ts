/** The Messages API, with Claude Code's tools. */
import { resolve } from 'node:path'
import { type Action, type Call, chunksOf, type Dialect, lastTyped } from './script.ts'

export const messages: Dialect = {
  read(body) {
    const unanswered = body.messages.slice(body.messages.findLastIndex(({ role }) => role === 'assistant') + 1)
    const blocks = unanswered
      .filter(({ role }) => role === 'user')
      .flatMap(({ content }) => (typeof content === 'string' ? [{ type: 'text', text: content }] : content))
    const wantsTitle = body.output_config?.format?.schema?.properties?.title !== undefined
    const texts = blocks.flatMap((block) => block.text ?? [])
    return {
      prompt: wantsTitle ? /<session>\s*([^\n]*)/.exec(texts.join('\n'))?.[1] : lastTyped(texts),
      answeredCall: blocks.findLast((block) => block.tool_use_id)?.tool_use_id,
      wantsTitle,
      cwd: [...JSON.stringify(body).matchAll(/Primary working directory: (.+?)\\n/g)].at(-1)?.[1] ?? '/',
    }
  },

  replies: (action, cwd) => calls(action, cwd).map((call) => ({ call })),

  async *events(reply, ids, model) {
    const usage = { input_tokens: 1200, output_tokens: 1 }
    yield {
      type: 'message_start',
      message: { id: `msg_${ids.reply}`, type: 'message', role: 'assistant', model, content: [], usage },
    }
    let index = -1
    const start = (block) => ({ type: 'content_block_start', index: ++index, content_block: block })
    const add = (delta) => ({ type: 'content_block_delta', index, delta })
    const stop = () => ({ type: 'content_block_stop', index })
    if (reply.think) {
      yield start({ type: 'thinking', thinking: '', signature: '' })
      for await (const thinking of chunksOf({ ...reply, text: reply.think })) {
        yield add({ type: 'thinking_delta', thinking })
      }
      yield add({ type: 'signature_delta', signature: 'c2NyaXB0ZWQ=' })
      yield stop()
    }
    if (reply.text) {
      yield start({ type: 'text', text: '' })
      for await (const text of chunksOf(reply)) yield add({ type: 'text_delta', text })
      yield stop()
    }
    if (reply.call) {
      yield start({ type: 'tool_use', id: ids.call, name: reply.call.name, input: {} })
      yield add({ type: 'input_json_delta', partial_json: JSON.stringify(reply.call.input) })
      yield stop()
    }
    const delta = { stop_reason: reply.call ? 'tool_use' : 'end_turn' }
    yield { type: 'message_delta', delta, usage: { output_tokens: 40 } }
    yield { type: 'message_stop' }
  },
}

function calls(action: Action, cwd: string): Call[] {
  const read = (path: string) => ({ name: 'Read', input: { file_path: resolve(cwd, path) } })
  const load = (...tools: string[]) => ({ name: 'ToolSearch', input: { query: `select:${tools.join(',')}` } })
  if ('shell' in action) {
    return [{ name: 'Bash', input: { command: action.shell, run_in_background: action.background } }]
  }
  if ('read' in action) return [read(action.read)]
  if ('edit' in action) {
    const input = { file_path: resolve(cwd, action.edit), old_string: action.from, new_string: action.to }
    return [read(action.edit), { name: 'Edit', input }]
  }
  if ('write' in action) {
    return [{ name: 'Write', input: { file_path: resolve(cwd, action.write), content: action.content } }]
  }
  if ('plan' in action) {
    // Tasks are numbered across the session, so the statuses are right only for a session's first plan.
    return [
      load('TaskCreate', 'TaskUpdate'),
      ...action.plan.map(({ content }) => ({ name: 'TaskCreate', input: { subject: content, description: content } })),
      ...action.plan.flatMap(({ status }, index) =>
        status === 'pending' ? [] : [{ name: 'TaskUpdate', input: { taskId: String(index + 1), status } }],
      ),
    ]
  }
  if ('propose' in action) return [load('ExitPlanMode'), { name: 'ExitPlanMode', input: { plan: action.propose } }]
  if ('question' in action) {
    const options = action.options.map((label) => ({ label, description: label }))
    const questions = [{ question: action.question, header: 'Question', multiSelect: false, options }]
    return [{ name: 'AskUserQuestion', input: { questions } }]
  }
  if ('subagent' in action) {
    const task = { description: action.title, prompt: action.subagent }
    return [{ name: 'Agent', input: { ...task, subagent_type: 'general-purpose', run_in_background: false } }]
  }
  const name = `mcp__${action.mcp}__${action.tool}`
  return [load(name), { name, input: action.input ?? {} }]
}
