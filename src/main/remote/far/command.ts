/** Runs one subcommand for `--machine`. It needs no host, as it needs none on the user's own machine. */
import { homedir } from 'node:os'
import { main } from '../../cli/main'
import { serve } from '../../host/rpc'
import { loginEnvironment } from '../../login-shell'
import type { FarCommand } from '../greeting'
import { Lines } from '../lines'

export async function serveCommand(say: (text: string) => void): Promise<void> {
  process.chdir(homedir())
  const login = loginEnvironment(process.env, () => {}, new AbortController().signal)
  say('ready')
  const { port, ended } = new Lines(process.stdin, process.stdout).messages()
  serve<FarCommand>(port, {
    run(args, { language, columns }, listener) {
      const out = {
        columns,
        line: (text: string) => listener({ line: text }),
        json: (value: unknown) => listener({ json: value }),
        status: (text: string) => listener({ status: text }),
        warn: (text: string) => listener({ warning: text }),
      }
      void login.then(async ({ variables }) => listener({ exit: await main(args, variables, out, language) }))
      return () => {}
    },
  })
  await ended
  process.exit(0)
}
