import { randomUUID } from 'node:crypto'
import type { AdapterProfile } from '../adapter'
import { dataFolder } from './places'

export const adapter: AdapterProfile = {
  program: 'opencode',
  args: ['acp'],
  signs: (environment) => [dataFolder(environment)],
  lacks: ['rename'],
  installCommand: 'npm install --global opencode-ai',
  // "Always allow" would hold for all sessions of a process.
  sharing: 'session',
  // Its list has sessions that were never prompted, and asking it about a folder runs that folder's plugins.
  storeOnly: true,
  unlocked: true,
  defersOptions: true,
  commandAttachments: 'dropped',
  merger: async () => (await import('./merger')).Merger,
  resumeCommand: (sessionId) => ['opencode', '--session', sessionId],

  /**
   * Unlike the terminal program, the adapter opens a port, through which anyone could run commands. It is kept to this
   * machine, whatever the settings for `opencode serve` say, and gets a password.
   */
  async prepare({ args, env, ...launch }) {
    const isGiven = (flag: string) => args.some((arg) => arg.split('=')[0] === flag.split('=')[0])
    const flags = args.includes('acp') ? ['--hostname=127.0.0.1', '--port=0', '--mdns=false'] : []
    return {
      ...launch,
      args: [...args, ...flags.filter((flag) => !isGiven(flag))],
      env: { ...env, OPENCODE_SERVER_PASSWORD: env.OPENCODE_SERVER_PASSWORD || randomUUID() },
    }
  },
}
