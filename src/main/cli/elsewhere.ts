/** Runs a subcommand on another machine. Ssh asks its questions in the terminal, as it always does. */
import { join } from 'node:path'
import { farFolder } from '../../shared/machines'
import { Failure } from '../../shared/problem'
import { thisMachine } from '../../shared/session'
import type { Machine } from '../../shared/settings'
import { Client } from '../host/rpc'
import { type FarCommand, printed } from '../remote/greeting'
import { reach } from '../remote/reach'
import { dataFolder } from '../storage/data-folder'
import type { Invocation } from './command'

type Terminal = Pick<Invocation, 'environment' | 'language' | 't' | 'out'>

export async function runOn(
  machine: Machine,
  args: string[],
  { environment, language, t, out }: Terminal,
): Promise<number> {
  const { name } = machine
  const reached = await reach(machine, 'run', ['command'], {
    cache: join(dataFolder(environment), 'remote'),
    env: environment,
    signal: new AbortController().signal,
    onProgress({ sent, total }) {
      const values = { machine: name, folder: farFolder, megabytes: Math.ceil(total / 1e6) }
      if (sent === 0) out.warn(t('machines.sending', values))
    },
  })
  try {
    await reached.hear('machines.hostFailed')
    const { port, ended } = reached.lines.messages()
    const exit = Promise.withResolvers<number>()
    const take = (message: unknown) => {
      const output = printed.safeParse(message).data
      if (!output) throw new Failure({ key: 'machines.malformed' })
      if ('exit' in output) exit.resolve(output.exit)
      else if ('line' in output) out.line(output.line)
      else if ('status' in output) out.status(output.status)
      else if ('warning' in output) out.warn(output.warning)
      else
        out.json(
          JSON.parse(JSON.stringify(output.json), (key, value) =>
            key === 'machine' && value === thisMachine ? name : value,
          ),
        )
    }
    const listener = (message: unknown) => void Promise.try(take, message).catch(exit.reject)
    new Client<FarCommand>(port).subscribe('run', [args, { language, columns: out.columns }, listener])
    const lost = ended.then(async (problem) => {
      throw problem
        ? new Failure({ ...problem, values: { machine: name, ...problem.values } })
        : await reached.failure('machines.lost')
    })
    return await Promise.race([exit.promise, lost])
  } finally {
    reached.close()
  }
}
