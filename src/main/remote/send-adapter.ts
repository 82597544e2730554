/** Installs an adapter on another machine, which may have no network. It is downloaded here, and sent over the link. */
import { createReadStream } from 'node:fs'
import { stat } from 'node:fs/promises'
import { join } from 'node:path'
import type { Host } from '../../shared/ipc'
import { settle } from '../../shared/problem'
import { download } from '../host/install/download'
import { remove } from '../host/install/install'
import type { Job } from '../host/install/jobs'
import { pack } from '../host/install/parcel'
import type { Surroundings } from './attempt'

/** Other calls take turns with the pieces. */
const pieceBytes = 512 * 1024

export async function sendAdapter(
  job: Job,
  host: Host,
  machine: string,
  { folder, environment }: Surroundings,
): Promise<void> {
  const { agent, signal } = job
  const work = join(folder, 'remote', `${agent}-for-${encodeURIComponent(machine)}`)
  await remove(work)
  try {
    const platform = await host.call('install.platform', undefined)
    const parcel = await pack(await download(job, work, platform, await environment), signal)
    const { size: total } = await stat(parcel)
    let at = 0
    for await (const piece of createReadStream(parcel, {
      highWaterMark: pieceBytes,
      signal,
    }) as AsyncIterable<Buffer>) {
      await host.call('install.receive', { machine, agent, at, base64: piece.toString('base64') })
      job.onProgress({ bytes: (at += piece.length), total })
    }
    signal.throwIfAborted()
    await host.call('install.unpack', { machine, agent })
  } finally {
    await Promise.all([remove(work), settle(() => host.call('install.discard', { machine, agent }))])
  }
}
