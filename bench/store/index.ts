/**
 * Seeded stores for the benchmark. The usual one has 1,500 sessions in 30 folders, from 1 to 120 turns long with the
 * shorter more common, and one of 2,000 turns. Each log opens with 80 KB of vendor prompt.
 */
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { allWriters, type WrittenAgent } from '../../e2e/support/writers/index.ts'
import type { Turn, WrittenSession } from '../../e2e/support/writers/script.ts'
import { Random } from './random.ts'
import { Text } from './text.ts'

export interface StoreOptions {
  home: string
  agent: WrittenAgent
  seed: number
  sessions?: number
  folders?: number
  /** The most turns that an ordinary session has. */
  turns?: number
  /** The turns of the one long session, which is the newest. */
  long?: number
  cjk?: boolean
}

interface GeneratedSession extends WrittenSession {
  cwd: string
  title: string
  turns: number
  /** The session's last paragraph, which occurs nowhere else. */
  lastText: string
}

const vendorPromptBytes = 80_000
const rareSessionCount = 5
/** Inside the 30 days after which Claude Code deletes a log. */
const spanMilliseconds = 25 * 24 * 3600 * 1000
const megabyte = 1024 * 1024

export function generateStore(options: StoreOptions) {
  const { sessions: count = 1500, folders = 30, turns: most = 120, long: longTurns = 2000, cjk } = options
  const { random, text, write } = generator(options, 'store')
  const rareWord = cjk ? '饕餮纹' : 'zephyrine'
  const now = Date.now()
  const long = write(
    'project-0',
    now,
    repeat(longTurns, () => text.turn()),
  )
  const rareEvery = Math.ceil(count / rareSessionCount)
  const rareSessions: string[] = []
  const others = Array.from({ length: count }, (_, index) => {
    const turns = Array.from({ length: Math.floor((most + 1) ** random.next()) }, () => text.turn())
    const rare = index % rareEvery === Math.floor(rareEvery / 2)
    if (rare) random.pick(turns).prompt += ` ${rareWord}`
    const updatedAt = now - Math.round(((index + 1) * spanMilliseconds) / count)
    const session = write(`project-${random.integer(0, folders - 1)}`, updatedAt, turns)
    if (rare) rareSessions.push(session.sessionId)
    return session
  })
  /** `sessions` is newest first. */
  return { sessions: [long, ...others], long, rareWord, rareSessions, commonPhrase: text.commonPhrase }
}

/** Single sessions of the shapes that break readers. For one crowded folder, generate a store with `folders: 1`. */
const oddShapes = {
  /** `size` megabytes of base64, two in each prompt. */
  images(text: Text, random: Random, size = 600): Iterable<Turn> {
    const images = [{ mimeType: 'image/png', data: picture(random, 1.5 * megabyte) }]
    return repeat(Math.ceil(size / 2), () => ({ ...text.turn(), images }))
  },
  /** One turn with `size` tool calls. */
  calls(text: Text, _: Random, size = 5000): Iterable<Turn> {
    return [{ prompt: text.sentences(1), steps: Array.from({ length: size }, () => text.shell()) }]
  },
  /** One reply of `size` megabytes. */
  message(text: Text, _: Random, size = 20): Iterable<Turn> {
    const part = Array.from({ length: 200 }, () => text.reply()).join('\n\n')
    const say = `${part}\n\n`.repeat(Math.ceil((size * megabyte) / Buffer.byteLength(part)))
    return [{ prompt: text.sentences(1), steps: [{ say }] }]
  },
}

export function generateOddSession(
  options: Pick<StoreOptions, 'home' | 'agent' | 'seed' | 'cjk'> & { shape: keyof typeof oddShapes; size?: number },
): GeneratedSession {
  const { random, text, write } = generator(options, options.shape)
  return write('odd', Date.now(), oddShapes[options.shape](text, random, options.size))
}

function generator({ home, agent, seed, cjk }: StoreOptions, purpose: string) {
  const random = new Random(`${agent}:${purpose}:${seed}`)
  const text = new Text(random, cjk)
  const vendorPrompt = new Text(random).sentences(2000).slice(0, vendorPromptBytes)

  function write(folder: string, updatedAt: number, script: Iterable<Turn>): GeneratedSession {
    const cwd = join(home, 'code', folder)
    mkdirSync(cwd, { recursive: true })
    const id = random.uuid()
    const title = `${text.words(4)} ${id.slice(0, 6)}`
    const lastText = `That completes ${id.slice(-12)}.`
    let turns = 0
    function* signedOff(): Generator<Turn> {
      let held: Turn | undefined
      for (const turn of script) {
        if (held) yield held
        held = turn
        turns++
      }
      if (held) yield { ...held, steps: [...held.steps, { say: `\n\n${lastText}` }] }
    }
    const session = allWriters[agent](home, { id, cwd, title, updatedAt, vendorPrompt, turns: signedOff() })
    return { ...session, cwd, title, turns, lastText }
  }

  return { random, text, write }
}

function* repeat<T>(count: number, make: () => T): Generator<T> {
  for (let index = 0; index < count; index++) yield make()
}

/** A PNG of one pixel, followed by noise that viewers ignore. */
function picture(random: Random, bytes: number): string {
  const pixel = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg=='
  return Buffer.concat([Buffer.from(pixel, 'base64'), random.bytes(bytes)]).toString('base64')
}
