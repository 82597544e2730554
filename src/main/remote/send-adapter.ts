/** Installs an adapter on another machine, which may have no network. It is downloaded here, and sent over the link. */
import { randomUUID } from 'node:crypto'
import { createReadStream } from 'node:fs'
import { stat } from 'node:fs/promises'
import { join } from 'node:path'
import type { Host } from '../../shared/ipc'
import { blaming } from '../../shared/problem'
import { download } from '../host/install/download'
import { remove } from '../host/install/install'
import type { Job } from '../host/install/jobs'
import { pack } from '../host/install/parcel'
import { unlessAborted } from '../host/waiting'
import type { Surroundings } from './attempt'
import { sendingFolder } from './sending-folder'

/** Other calls take turns with the pieces. */
const pieceBytes = 512 * 1024

export async function sendAdapter(
  job: Job,
  host: Host,
  machine: string,
  { folder, environment }: Surroundings,
): Promise<void> {
  const { agent, signal } = job
  const values = { name: job.package.name, machine }
  const there = <T>(call: Promise<T>) =>
    blaming({ key: 'machines.adapterNotSaved', values }, unlessAborted(signal, call))
  const work = join(sendingFolder(folder), randomUUID())
  try {
    const platform = await there(host.call('install.platform', undefined))
    const packing = download(job, work, platform, await environment).then((project) => pack(project, signal))
    const parcel = await blaming({ key: 'machines.downloadFailed', values }, packing)
    const { size: total } = await stat(parcel)
    let at = 0
    for await (const piece of createReadStream(parcel, { highWaterMark: pieceBytes }) as AsyncIterable<Buffer>) {
      await there(host.call('install.receive', { machine, agent, at, base64: piece.toString('base64') }))
      job.onProgress({ bytes: (at += piece.length), total })
    }
    await there(host.call('install.unpack', { machine, agent }))
  } finally {
    await Promise.allSettled([remove(work), there(host.call('install.discard', { machine, agent }))])
  }
}
