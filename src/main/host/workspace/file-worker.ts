/** The thread that keeps the index of the folder that was last asked about. */
import { workerData } from 'node:worker_threads'
import { serveThread } from '../threads/thread'
import { FileIndex } from './file-index'

let index: FileIndex | undefined

const files = {
  find(cwd: string, text: string): Promise<string[]> {
    if (index?.cwd !== cwd) index = new FileIndex(cwd, workerData)
    return index.find(text)
  },
}

export type Files = typeof files

serveThread(files)
