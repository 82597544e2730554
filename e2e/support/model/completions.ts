/** The Chat Completions API, with the tools of OpenCode, Copilot, Qwen Code or pi: whichever the request offers. */
import { type Dialect, chunksOf, lastTyped } from './script.ts'
import { callsWith, copilotTools, opencodeTools, piTools, qwenTools } from './tools.ts'

const usage = { prompt_tokens: 1200, completion_tokens: 40, total_tokens: 1240 }

const textsOf = ({ content }): string[] =>
  typeof content === 'string' ? [content] : (content ?? []).flatMap((part) => part.text ?? [])

export const completions: Dialect = {
  read(body) {
    const unanswered = body.messages.slice(body.messages.findLastIndex(({ role }) => role === 'assistant') + 1)
    const system = body.messages.filter(({ role }) => role === 'system').flatMap(textsOf)
    // Copilot puts the time before a prompt, and reminders after it.
    const texts = unanswered
      .filter(({ role }) => role === 'user')
      .flatMap(textsOf)
      .map((text) => text.replace(/^<current_datetime>.*\s*/, '').replace(/\s*<(system_)?reminder>[^]*/, ''))
    const place = /(?:orking directory: |working in the directory: |<cwd>\\n)(.+?)\\n/g
    return {
      prompt: lastTyped(texts.filter(Boolean)),
      answeredCall: unanswered.findLast((message) => message.tool_call_id)?.tool_call_id,
      wantsTitle: !body.tools?.length && /\btitle\b/i.test(system.join().slice(0, 300)),
      cwd: [...JSON.stringify(body).matchAll(place)].at(-1)?.[1] ?? '/',
    }
  },

  title: (title) => title,

  replies(action, cwd, body) {
    const offered = new Map(body.tools?.map(({ function: tool }) => [tool.name, tool.parameters?.properties ?? {}]))
    const isPi = 'path' in (offered.get('read') ?? {})
    const tools = offered.has('view')
      ? copilotTools
      : offered.has('read_file')
        ? qwenTools
        : isPi
          ? piTools
          : opencodeTools
    return callsWith(tools, action, cwd).map((call) => ({ call }))
  },

  async *events(reply, ids, model) {
    const common = { id: `chatcmpl-${ids.reply}`, object: 'chat.completion.chunk', created: 0, model }
    const add = (delta, reason = null) => ({ ...common, choices: [{ index: 0, delta, finish_reason: reason }] })
    yield add({ role: 'assistant', content: '' })
    if (reply.think) {
      for await (const text of chunksOf({ ...reply, text: reply.think })) yield add({ reasoning_content: text })
    }
    for await (const content of chunksOf(reply)) yield add({ content })
    if (reply.call) {
      const call = { name: reply.call.name, arguments: JSON.stringify(reply.call.input) }
      yield add({ tool_calls: [{ index: 0, id: ids.call, type: 'function', function: call }] })
    }
    yield { ...add({}, reply.call ? 'tool_calls' : 'stop'), usage }
    yield '[DONE]'
  },

  whole(text, body) {
    if (body.stream) return undefined
    const choices = [{ index: 0, message: { role: 'assistant', content: text }, finish_reason: 'stop' }]
    return { id: 'chatcmpl-whole', object: 'chat.completion', created: 0, model: body.model, choices, usage }
  },
}
