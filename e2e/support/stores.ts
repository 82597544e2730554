/** For unit tests of the log readers: a store on a scratch home, and ways to read what it makes of a log. */
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { onTestFinished } from 'vitest'
import { createClaudeStore } from '../../src/main/host/agents/claude/store.ts'
import { createCodexStore } from '../../src/main/host/agents/codex/store.ts'
import { createCopilotStore } from '../../src/main/host/agents/copilot/store.ts'
import { createDshStore } from '../../src/main/host/agents/dsh/store.ts'
import { createGeminiStore } from '../../src/main/host/agents/gemini/store.ts'
import { createLibrary } from '../../src/main/host/library/create.ts'
import { readItems } from '../../src/main/host/library/read-all.ts'
import { emptyTranscript, fold, rowsOf } from '../../src/shared/fold.ts'
import { allWriters, type WrittenAgent } from './writers/index.ts'
import type { SessionScript, Turn } from './writers/script.ts'

export const recordings = join(import.meta.dirname, '../../src/main/host/agents/fixtures')

const recordedIds = {
  claude: '51255663-df89-47e2-ac0d-1a7c39f0e610',
  codex: '01a2d53b-74ab-7480-97c6-e74467d2d211',
  gemini: '0e38c565-1b2d-4bb4-a969-901f0f47f220',
  copilot: '4cd53656-83af-437f-970f-b991b0bc8a6a',
}

const creators = {
  claude: createClaudeStore,
  codex: createCodexStore,
  dsh: createDshStore,
  gemini: createGeminiStore,
  copilot: createCopilotStore,
}

export function storeOf(agent: WrittenAgent, home: string) {
  const store = creators[agent]({ HOME: home })

  /** The whole session, paged from its end. */
  async function read(sessionId: string, bytes?: number) {
    const file = await store.locate(sessionId)
    const transcript = fold(emptyTranscript, await readItems((before) => store.page(file, before, bytes)))
    return { rows: rowsOf(transcript), plan: transcript.plan, usage: transcript.usage }
  }

  return { store, read, summary: async (sessionId: string) => store.summarize(await store.locate(sessionId)) }
}

export function scratchStore(agent: WrittenAgent) {
  const home = mkdtempSync(join(tmpdir(), 'rejoin-logs-'))
  onTestFinished(() => rmSync(home, { recursive: true, force: true }))
  const folder = join(home, `.${agent}`)

  /** Writes a file below the agent's folder: text as it is, or else a line for each row. */
  function put(name: string, content: string | Buffer | unknown[]): string {
    const path = join(folder, name)
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, Array.isArray(content) ? jsonLines(content) : content)
    return path
  }

  return {
    home,
    folder,
    put,
    write: (script: Partial<SessionScript>) => allWriters[agent](home, { cwd: '/code/app', turns: [], ...script }),
    addRecording(): string {
      cpSync(join(recordings, agent, 'home'), folder, { recursive: true })
      return recordedIds[agent]
    },
    ...storeOf(agent, home),
  }
}

/** The kinds of row that hold a text, by the title of their session. A new library has nothing in memory to go by. */
export async function found(home: string, text: string, toolOutput = false): Promise<string[]> {
  const library = createLibrary({ HOME: home })
  const results = []
  await new Promise((resolve) =>
    library.search({ text, phrase: true, toolOutput }, (progress) => {
      results.push(...progress.results)
      if (progress.done) resolve(undefined)
    }),
  )
  await library.close()
  return results.map(({ title, matches }) => `${title}: ${matches.map(({ source }) => source)}`).sort()
}

export function exchange(prompt: string, say = `Answer to ${prompt}`): Turn {
  return { prompt, steps: [{ say }] }
}

export function jsonLines(rows: unknown[]): string {
  return rows.map((row) => `${typeof row === 'string' ? row : JSON.stringify(row)}\n`).join('')
}

export function linesOf(path: string): string[] {
  return readFileSync(path, 'utf8').trimEnd().split('\n')
}
