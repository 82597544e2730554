/** An adapter's project as one file, which crosses to another machine in pieces. */
import { createWriteStream } from 'node:fs'
import { appendFile, mkdir, readdir, stat } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { createGzip } from 'node:zlib'
import { create, extract } from 'tar'
import { install, remove } from './install'

/** `tar` works on this thread, this much at a time. */
const maxReadSize = 1024 * 1024

const parcelOf = (target: string) => `${target}.tgz`

export async function pack(project: string, signal: AbortSignal): Promise<string> {
  const filter = (_path: string, stats: { mode?: number }) => {
    // Windows does not keep which files are programs.
    if (process.platform === 'win32') stats.mode = 0o755
    return true
  }
  const archive = create(
    { cwd: project, prefix: 'project', portable: true, maxReadSize, filter },
    await readdir(project),
  )
  await pipeline(archive, createGzip({ level: 3 }), createWriteStream(parcelOf(project)), { signal })
  return parcelOf(project)
}

export async function receive(target: string, { at, base64 }: { at: number; base64: string }): Promise<void> {
  const parcel = parcelOf(target)
  await mkdir(dirname(target), { recursive: true })
  if (at > 0 && (await stat(parcel)).size !== at) throw new Error('Another computer is sending the same adapter')
  await appendFile(parcel, base64, { encoding: 'base64', flag: at === 0 ? 'w' : 'a' })
}

export async function unpack(target: string): Promise<void> {
  await install(target, async (work) => {
    await extract({ file: parcelOf(target), cwd: work, strict: true, preserveOwner: false, maxReadSize })
    return join(work, 'project')
  })
}

export function discard(target: string): Promise<void> {
  return remove(parcelOf(target))
}
