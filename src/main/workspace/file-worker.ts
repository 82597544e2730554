/** Keeps the index of the folder that was last asked about. Each question brings the port for its answer. */
import { type MessagePort, parentPort } from 'node:worker_threads'
import { settle } from '../../shared/problem'
import type { Environment } from '../agents/store'
import { FileIndex } from './file-index'

export interface FileQuery {
  cwd: string
  text: string
  environment: Environment
  reply: MessagePort
}

let index: FileIndex | undefined

parentPort?.on('message', ({ cwd, text, environment, reply }: FileQuery) => {
  const current = index?.cwd === cwd ? index : new FileIndex(cwd, environment)
  index = current
  void settle(() => current.find(text)).then((outcome) => reply.postMessage(outcome))
})
