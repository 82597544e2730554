/** The token tap: how its plugin gets into dsh, and how its lines get to the session that they are about. */
import { mkdir } from 'node:fs/promises'
import { join } from 'node:path'
import type { Readable } from 'node:stream'
import { replaceFile } from '../../../storage/replace-file'
import { type Fields, parseFields } from '../logs/json'

type Listener = (line: Fields) => void

/** A line holds one chunk of a stream, so a longer one is not the plugin's. */
const maxLineLength = 2 ** 20

const listenersByPipe = new WeakMap<Readable, Map<unknown, Listener>>()

/** dsh takes a plugin by its absolute path, from a patch file. Gives the path of that file. */
export async function installTap(folder: string): Promise<string> {
  const { default: source } = await import('../../../../../resources/dsh-tap.mjs?raw')
  const [plugin, patch] = [join(folder, 'dsh-tap.mjs'), join(folder, 'dsh-tap.patch.yml')]
  await mkdir(folder, { recursive: true, mode: 0o700 })
  await publish(plugin, source)
  await publish(patch, `- insert:\n    - id: rejoin-tap\n      name: ${JSON.stringify(plugin)}\n`)
  return patch
}

/** Another dsh may be starting, and must never read half a file. */
function publish(path: string, content: string): Promise<void> {
  return replaceFile(path, content, { temporary: `${path}.${crypto.randomUUID()}.tmp` })
}

/** Gives the way to stop listening. The pipe is read to its end regardless, so that dsh never has a backlog. */
export function listenToTap(pipe: Readable, sessionId: string, listener: Listener): () => void {
  const listeners = listenersByPipe.get(pipe) ?? startReading(pipe)
  listeners.set(sessionId, listener)
  return () => listeners.delete(sessionId)
}

function startReading(pipe: Readable): Map<unknown, Listener> {
  const listeners = new Map<unknown, Listener>()
  let rest = ''
  listenersByPipe.set(pipe, listeners)
  // A broken pipe means that dsh has ended, which is reported by itself.
  pipe.on('error', () => {})
  pipe.setEncoding('utf8').on('data', (text: string) => {
    const lines = (rest + text).split('\n')
    rest = lines.pop() ?? ''
    if (rest.length > maxLineLength) rest = ''
    for (const line of lines.map(parseFields)) if (line) listeners.get(line.sessionId)?.(line)
  })
  return listeners
}
