/** The Gemini API, with Gemini CLI's tools. */
import { chunksOf, type Dialect, lastTyped } from './script.ts'
import { callsWith, geminiTools } from './tools.ts'

const usageMetadata = { promptTokenCount: 1200, candidatesTokenCount: 40, totalTokenCount: 1240 }

const answer = (part, finishReason?) => ({ candidates: [{ content: { role: 'model', parts: [part] }, finishReason }] })

export const gemini: Dialect = {
  read({ contents = [] }) {
    const unanswered = contents.slice(contents.findLastIndex(({ role }) => role === 'model') + 1)
    const parts = unanswered.flatMap((content) => content.parts ?? [])
    return {
      prompt: lastTyped(parts.flatMap((part) => part.text ?? [])),
      // Gemini CLI puts the tool's name before the id.
      answeredCall: /call_\w+$/.exec(parts.findLast((part) => part.functionResponse)?.functionResponse.id ?? '')?.[0],
      wantsTitle: false,
      cwd: /Workspace Directories:\*\*\\n +- (.+?)\\n/.exec(JSON.stringify(contents))?.[1] ?? '/',
    }
  },

  replies: (action, cwd) => callsWith(geminiTools, action, cwd).map((call) => ({ call })),

  async *events(reply, ids) {
    // Gemini CLI takes each chunk for a whole thought.
    if (reply.think) yield answer({ thought: true, text: reply.think })
    for await (const text of chunksOf(reply)) yield answer({ text })
    const call = reply.call && { functionCall: { id: ids.call, name: reply.call.name, args: reply.call.input } }
    yield { ...answer(call ?? { text: '' }, 'STOP'), usageMetadata }
  },

  whole(text, body, path) {
    if (path.endsWith(':streamGenerateContent')) return undefined
    if (path.endsWith(':countTokens')) return { totalTokens: usageMetadata.promptTokenCount }
    const wantsJson = body.generationConfig?.responseMimeType === 'application/json'
    return { ...answer({ text: wantsJson ? JSON.stringify({ text }) : text }, 'STOP'), usageMetadata }
  },
}
