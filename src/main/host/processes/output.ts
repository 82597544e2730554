/** What a program printed, up to a limit. */
import type { Readable } from 'node:stream'
import { Failure } from '../../../shared/problem'

const maxOutputBytes = 256 * 1024 * 1024

/** Reads until the pipe closes or `isLast` says so. Past the limit it closes the pipe, which ends the program. */
export function readOutput(pipe: Readable, isLast = (_chunk: Buffer) => false): Promise<Buffer> {
  const chunks: Buffer[] = []
  let size = 0
  return new Promise((resolve, reject) => {
    const finish = () => {
      pipe.off('error', reject).off('close', finish).off('data', take)
      resolve(Buffer.concat(chunks))
    }
    const take = (chunk: Buffer) => {
      if ((size += chunk.length) > maxOutputBytes) return void pipe.destroy(new Failure({ key: 'git.tooMuch' }))
      chunks.push(chunk)
      if (isLast(chunk)) finish()
    }
    pipe.on('error', reject).on('close', finish).on('data', take)
  })
}
