/** Keeps a host for each machine in Settings, and takes ssh's questions to the window. */
import { rm } from 'node:fs/promises'
import { homedir } from 'node:os'
import { isDeepStrictEqual } from 'node:util'
import { app, powerMonitor } from 'electron'
import type { CallName, Handlers } from '../../shared/ipc'
import type { MachineState, SshQuestion } from '../../shared/machines'
import { Failure } from '../../shared/problem'
import { thisMachine } from '../../shared/session'
import type { Machine, Settings } from '../../shared/settings'
import { shellCommand } from '../host'
import type { Ask } from '../remote/attempt'
import { RemoteHost } from '../remote/remote-host'
import { sendingFolder } from '../remote/sending-folder'
import type { Desktop } from './desktop'
import { farCommandWords } from './open-afar'

export class OtherMachines {
  readonly #desktop: Desktop
  readonly #environment: Desktop['environment']
  readonly #hosts = new Map<string, RemoteHost>()
  readonly #questions = new Map<number, { question: SshQuestion; answer(text?: string): void }>()
  #lastId = 0

  readonly handlers: Handlers<Extract<CallName, `machines.${string}`>> = {
    'machines.list': () => this.#overview(),
    'machines.names': async () => (await import('../remote/ssh-config')).configuredNames(homedir()),
    'machines.connect': ({ name, replace }) => this.hostOf(name).connect({ ask: this.#ask, replace }),
    'machines.answer': ({ id, text }) => this.#questions.get(id)?.answer(text),

    'machines.command': ({ machine, command }) =>
      machine === thisMachine ? command : shellCommand(farCommandWords(this.hostOf(machine).machine, command)),

    'machines.add': async (machine) => {
      await this.#save((others) => [...others.filter(({ name }) => name !== machine.name), machine])
      this.hostOf(machine.name)
        .connect({ ask: this.#ask })
        .catch(() => {})
    },

    'machines.remove': async ({ name, leaveFiles }) => {
      const { machines } = this.#desktop
      if (!leaveFiles) await this.hostOf(name).remove(this.#ask)
      machines.remove(name, leaveFiles ? await machines.withdrawAll(name) : undefined)
      await this.#save((others) => others.filter((machine) => machine.name !== name))
    },
  }

  /** No link is opened before `drawn`, since each `ssh` that starts holds up this machine's list. */
  constructor(desktop: Desktop, drawn: Promise<void>, quitting: AbortSignal) {
    this.#desktop = desktop
    const clear = () => rm(sendingFolder(app.getPath('userData')), { recursive: true, force: true }).catch(() => {})
    this.#environment = drawn.then(clear).then(() => desktop.environment)
    this.#follow()
    desktop.preferences.onChange(() => this.#follow())
    quitting.addEventListener('abort', () => this.#hosts.forEach((host) => host.close()))
    // A link seldom outlasts a sleep, and would take a while to be found dead.
    void app.whenReady().then(() => powerMonitor.on('resume', () => this.#hosts.forEach((host) => host.wake())))
  }

  #follow(): void {
    const { data, machines } = this.#desktop
    const settings = data.settings.value
    for (const [name, host] of this.#hosts) {
      const wanted = settings.machines.find((machine) => machine.name === name)
      if (wanted && isDeepStrictEqual(wanted.command, host.machine.command)) continue
      host.close()
      this.#hosts.delete(name)
      machines.remove(name)
    }
    for (const machine of settings.machines) {
      const known = this.#hosts.get(machine.name)
      known?.configure(settingsFor(machine, settings))?.catch(() => {})
      if (known) continue
      const host = new RemoteHost(machine, settingsFor(machine, settings), {
        folder: app.getPath('userData'),
        environment: this.#environment,
      })
      this.#hosts.set(machine.name, host)
      machines.add(machine.name, host)
      host.events.on('state', () => this.#tell()).on('online', () => machines.relinked(machine.name))
      host.events.on('state', ({ kind }) => kind === 'offline' && machines.unlinked(machine.name))
      host.connect().catch(() => {})
    }
    this.#tell()
  }

  readonly #ask: Ask = (asked, gone) => {
    const { promise, resolve } = Promise.withResolvers<string | undefined>()
    const id = ++this.#lastId
    this.#questions.set(id, { question: { id, ...asked }, answer: resolve })
    gone.addEventListener('abort', () => resolve(undefined))
    this.#tell()
    return promise.finally(() => {
      this.#questions.delete(id)
      this.#tell()
    })
  }

  #overview() {
    const states = Array.from(this.#hosts, ([name, { state }]): [string, MachineState] => [name, state])
    return { states, questions: Array.from(this.#questions.values(), ({ question }) => question) }
  }

  #tell(): void {
    this.#desktop.window.channel.emit('machines.changed', this.#overview())
  }

  hostOf(machine: string): RemoteHost {
    const host = this.#hosts.get(machine)
    if (!host) throw new Failure({ key: 'desktop.unknownMachine', values: { machine } })
    return host
  }

  #save(change: (machines: Machine[]) => Machine[]): Promise<void> {
    const settings = this.#desktop.data.settings.value
    return this.#desktop.preferences.save({ ...settings, machines: change(settings.machines) })
  }
}

/** Commands name this computer's programs and can hold its keys, so none of them is sent. */
function settingsFor({ commands = {} }: Machine, settings: Settings): Settings {
  return { ...settings, commands, customAgents: [], machines: [], editor: '' }
}
