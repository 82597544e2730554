/** A stdio MCP server with one tool, `shout`, to stand for a server of the user's own. */
import { createInterface } from 'node:readline'

const results = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'loud', version: '1.0.0' },
  }),
  'tools/list': () => ({
    tools: [
      {
        name: 'shout',
        description: 'Repeats a text in capitals',
        inputSchema: { type: 'object', properties: { text: { type: 'string' } } },
        annotations: { readOnlyHint: true },
      },
    ],
  }),
  'tools/call': (params) => ({ content: [{ type: 'text', text: params.arguments.text.toUpperCase() }] }),
}

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line)
  const result = results[method]?.(params)
  const answer = result ? { result } : { error: { code: -32601, message: 'Method not found' } }
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }))
}
