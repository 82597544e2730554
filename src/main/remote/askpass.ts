/** Takes ssh's questions, through the program that `SSH_ASKPASS` names and a socket that only the user can open. */
import { once } from 'node:events'
import { mkdir, mkdtemp, rename, rm, writeFile } from 'node:fs/promises'
import { createServer, type Socket } from 'node:net'
import { tmpdir } from 'node:os'
import { basename, join } from 'node:path'
import { z } from 'zod'
import type { SshQuestion } from '../../shared/machines'
import type { Environment } from '../host/environment'
import { Lines, parse } from './lines'

type Answer = (question: Pick<SshQuestion, 'text' | 'kind'>, gone: AbortSignal) => Promise<string | undefined>

const longestQuestion = 4000
const asked = z.tuple([z.string(), z.string().nullable()])

/** Sends the question, and prints the answer. With none it fails, which declines. */
const helper = `
const socket = require("net").connect(process.env.REJOIN_ASKPASS)
socket.write(JSON.stringify([process.argv[1], process.env.SSH_ASKPASS_PROMPT]) + "\\n")
process.exitCode = 1
socket.on("data", () => (process.exitCode = 0)).pipe(process.stdout)`

const program = `#!/bin/sh\nELECTRON_RUN_AS_NODE=1 exec "$REJOIN_NODE" -e '${helper}' -- "$1"\n`

/** `folder` is for the program, since a temporary folder may not let one run. */
export async function takeQuestions(
  folder: string,
  answer: Answer,
): Promise<{ variables: Environment; close(): Promise<void> }> {
  // There the program would be a batch file, which reads a question as a command.
  if (process.platform === 'win32') return { variables: {}, close: async () => {} }
  const own = await mkdtemp(join(tmpdir(), 'rejoin-'))
  const [path, fresh, socketPath] = [join(folder, 'askpass'), join(folder, basename(own)), join(own, 'askpass')]
  await mkdir(folder, { recursive: true })
  await writeFile(fresh, program, { mode: 0o700 })
  await rename(fresh, path)
  const sockets = new Set<Socket>()

  async function serve(socket: Socket): Promise<void> {
    const gone = new AbortController()
    sockets.add(socket.on('close', () => gone.abort()))
    const lines = new Lines(socket, socket)
    const [text, hint] = asked.parse(parse((await lines.next()) ?? ''))
    void lines.next().catch(() => {})
    const isYesOrNo = hint === 'confirm' || /\(yes\/no[^)]*\)\?\s*$/.test(text)
    const kind = hint === 'none' ? 'notice' : isYesOrNo ? 'confirm' : 'secret'
    const given = await answer({ text: text.slice(0, longestQuestion), kind }, gone.signal)
    if (given !== undefined) socket.end(`${given}\n`)
  }

  const server = createServer((socket) => void serve(socket).catch(() => socket.destroy()))
  await once(server.listen(socketPath), 'listening')
  return {
    variables: {
      SSH_ASKPASS: path,
      SSH_ASKPASS_REQUIRE: 'force',
      REJOIN_ASKPASS: socketPath,
      REJOIN_NODE: process.execPath,
    },
    async close() {
      server.close()
      for (const socket of sockets) socket.destroy()
      await rm(own, { recursive: true, force: true })
    },
  }
}
