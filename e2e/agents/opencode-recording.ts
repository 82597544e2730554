/** Writes a sandbox's OpenCode store, and the adapter's replay of one session, where the reader's tests find them. */
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { DatabaseSync } from 'node:sqlite'
import type { Sandbox } from '../support/sandbox.ts'

const folder = join(import.meta.dirname, '../../src/main/host/agents/fixtures/opencode')

export async function record(box: Sandbox, sessionId: string): Promise<void> {
  const write = (name, values) => {
    const lines = values.map((value) => `${JSON.stringify(value).replaceAll(box.home.slice(1), 'home/dev')}\n`)
    writeFileSync(join(folder, name), lines.join(''))
  }
  write('replay.ndjson', await replayOf(box, sessionId))
  write('store.ndjson', rowsIn(join(box.home, '.local/share/opencode/opencode.db')))
}

function rowsIn(path: string) {
  using database = new DatabaseSync(path, { readOnly: true })
  return ['session', 'message', 'part'].flatMap((table) =>
    database
      .prepare(`SELECT * FROM ${table} ORDER BY rowid`)
      .all()
      .map(({ data, ...row }) => {
        const columns = Object.entries(row).filter(([, value]) => value !== null)
        return { table, ...Object.fromEntries(columns), ...(data && { data: withoutPrompt(JSON.parse(data)) }) }
      }),
  )
}

async function replayOf({ bin, env, project: cwd }: Sandbox, sessionId: string) {
  const adapter = spawn(join(bin, 'opencode'), ['acp'], { env, cwd, stdio: ['pipe', 'pipe', 'ignore'] })
  const ask = (id, method, params) => adapter.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\n`)
  ask(1, 'initialize', { protocolVersion: 1 })
  ask(2, 'session/load', { sessionId, cwd, mcpServers: [] })
  const updates = []
  for await (const line of createInterface(adapter.stdout)) {
    const { id, params } = JSON.parse(line)
    if (id === 2) break
    const isForModel = params?.update.content?.annotations
    if (/chunk|tool_call/.test(params?.update.sessionUpdate) && !isForModel) updates.push(params.update)
  }
  adapter.stdin.end()
  await once(adapter, 'exit')
  return updates
}

function withoutPrompt(data) {
  return data.synthetic ? { ...data, text: '[stripped]' } : data
}
