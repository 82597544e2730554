/** The Responses API, with Codex's tools. Most of them are reached through `exec`, whose input is JavaScript. */
import { type Action, type Call, chunksOf, type Dialect, lastTyped } from './script.ts'

export const responses: Dialect = {
  read(body) {
    const fromModel = ({ role, type }) => role === 'assistant' || type.endsWith('_call')
    const unanswered = body.input.slice(body.input.findLastIndex(fromModel) + 1)
    const answeredCall = unanswered.findLast((item) => item.call_id)?.call_id
    // A subagent gets its task as a message from another agent, and its parent gets the result in the same way.
    const texts = unanswered
      .filter(({ role, type }) => role === 'user' || (type === 'agent_message' && !answeredCall))
      .flatMap(({ content }) => content.flatMap((part) => part.text ?? part.encrypted_content ?? []))
    const wantsTitle = body.text?.format?.schema?.properties?.title !== undefined
    const prompt = lastTyped(texts)
    return { prompt: wantsTitle ? prompt?.trim().split('\n').at(-1) : prompt, answeredCall, wantsTitle, cwd: '.' }
  },

  replies(action) {
    if ('propose' in action) return [{ text: `<proposed_plan>\n${action.propose}\n</proposed_plan>` }]
    return calls(action).map((call) => ({ call }))
  },

  async *events(reply, ids) {
    const id = `resp_${ids.reply}`
    const added = (item) => ({ type: 'response.output_item.added', item })
    const done = (item) => ({ type: 'response.output_item.done', item })
    yield { type: 'response.created', response: { id } }
    if (reply.think) {
      const item = { type: 'reasoning', id: `rs_${ids.reply}` }
      yield added({ ...item, summary: [] })
      for await (const delta of chunksOf({ ...reply, text: reply.think })) {
        yield { type: 'response.reasoning_summary_text.delta', item_id: item.id, summary_index: 0, delta }
      }
      yield done({ ...item, summary: [{ type: 'summary_text', text: reply.think }] })
    }
    if (reply.text) {
      const item = { type: 'message', id: `msg_${ids.reply}`, role: 'assistant' }
      let text = ''
      yield added({ ...item, content: [] })
      for await (const delta of chunksOf(reply)) {
        text += delta
        yield { type: 'response.output_text.delta', item_id: item.id, delta }
      }
      yield done({ ...item, content: [{ type: 'output_text', text }] })
    }
    if (reply.call) {
      const { input, ...tool } = reply.call
      const item = { ...tool, id: `fc_${ids.reply}`, call_id: ids.call }
      yield typeof input === 'string'
        ? done({ ...item, type: 'custom_tool_call', input })
        : done({ ...item, type: 'function_call', arguments: JSON.stringify(input) })
    }
    const usage = { input_tokens: 1200, output_tokens: 40, total_tokens: 1240 }
    yield { type: 'response.completed', response: { id, usage } }
  },
}

function calls(action: Exclude<Action, { propose: string }>): Call[] {
  const callOf = (tool: string, input: unknown) => `tools.${tool}(${JSON.stringify(input)})`
  const script = (expression: string) => [{ name: 'exec', input: `text(await ${expression});` }]
  const exec = (tool: string, input: unknown) => script(callOf(tool, input))
  const run = ({ shell, approval, background }: Extract<Action, { shell: string }>) =>
    callOf('exec_command', {
      cmd: shell,
      login: false,
      ...(approval && { sandbox_permissions: 'require_escalated', justification: 'Needs write access' }),
      ...(background && { yield_time_ms: 250 }),
    })
  const patch = (body: string) => exec('apply_patch', `*** Begin Patch\n${body}\n*** End Patch\n`)
  const mark = (sign: string, text: string) => text.replace(/\n$/, '').replaceAll(/^/gm, sign)
  if ('shell' in action) return script(run(action))
  if ('together' in action) return script(`Promise.all([${action.together.map(run).join(', ')}])`)
  if ('read' in action) return exec('exec_command', { cmd: `cat ${JSON.stringify(action.read)}`, login: false })
  if ('edit' in action) {
    return patch(`*** Update File: ${action.edit}\n@@\n${mark('-', action.from)}\n${mark('+', action.to)}`)
  }
  if ('write' in action) return patch(`*** Add File: ${action.write}\n${mark('+', action.content)}`)
  if ('plan' in action) {
    return exec('update_plan', { plan: action.plan.map(({ content, status }) => ({ step: content, status })) })
  }
  if ('question' in action && action.blocks) {
    const options = action.options.map((label) => ({ label, description: label }))
    const questions = [{ id: 'choice', header: 'Choice', question: action.question, options }]
    return [{ name: 'request_user_input', input: { questions } }]
  }
  if ('question' in action) {
    const questions = [{ title: action.question, options: action.options }]
    return [{ name: 'request_user_input_async', input: { questions } }]
  }
  if ('subagent' in action) {
    const task = { task_name: action.title.toLowerCase().replaceAll(/\W+/g, '_'), message: action.subagent }
    return [
      { name: 'spawn_agent', namespace: 'collaboration', input: { ...task, fork_turns: 'none' } },
      { name: 'wait_agent', namespace: 'collaboration', input: {} },
    ]
  }
  return exec(`mcp__${action.mcp}__${action.tool}`, action.input ?? {})
}
