import { Failure } from '../../shared/problem'
import { thisMachine } from '../../shared/session'
import { call } from '../app/ipc'

const maxMegabytes = 50

/** Where an agent on that machine finds a file of the user's. For another machine, the file is sent over. */
export async function pathOn(machine: string, file: File): Promise<string> {
  if (machine === thisMachine) return window.rejoin.pathOf(file)
  const { name, size } = file
  if (size > maxMegabytes * 1e6)
    throw new Failure({ key: 'machines.fileTooLarge', values: { name, limit: maxMegabytes } })
  const bytes = await file.bytes().catch(() => {
    throw new Failure({ key: 'composer.attach.unreadable', values: { name } })
  })
  return call('workspace.receive', { machine, name, data: bytes.toBase64() })
}
