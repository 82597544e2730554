/** Turns a command line into a call of one subcommand, and whatever goes wrong into a sentence and an exit code. */
import { parseArgs } from 'node:util'
import { nearestSubcommand } from '../../../bin/subcommands.js'
import { version } from '../../../package.json'
import { parseLink } from '../../shared/links'
import type { Language, Translate } from '../../shared/locales'
import { loadTranslator } from '../../shared/locales/translate'
import { Failure, toProblem } from '../../shared/problem'
import type { Machine, Settings } from '../../shared/settings'
import { builtInAgents } from '../host/agents'
import { agentEnvironments } from '../host/agents/environment'
import type { Environment } from '../host/environment'
import { createLibrary } from '../host/library/create'
import { dataFolder } from '../storage/data-folder'
import { readSettings } from '../storage/settings-file'
import { type Flags, Misuse, type OptionName, options, type Output } from './command'
import { type CommandName, commands } from './commands'
import { sentence } from './output'

/** `spoken` is the language of a user who is at another machine. */
export async function main(args: string[], environment: Environment, out: Output, spoken?: Language): Promise<number> {
  const { value: settings, problem } = readSettings(dataFolder(environment))
  const language = spoken ?? languageOf(settings, environment)
  const t = await loadTranslator(language)
  try {
    const { flags, words } = parse(args)
    const [name, ...operands] = words[0] === 'help' ? words.slice(1) : words
    if (name !== undefined && !isCommand(name)) throw unknownCommand(name)
    if (flags.version) out.line(version)
    else if (name === undefined || flags.help || words[0] === 'help') out.line(help(name, t))
    else {
      check(name, operands, flags, t)
      if (problem) out.warn(sentence(problem, t))
      const machine = spoken ? undefined : machineOf(flags, name === 'show' ? operands[0] : undefined, settings)
      if (machine) {
        const { runOn } = await import('./elsewhere')
        return await runOn(machine, argumentsOf(name, operands, flags), { environment, language, t, out })
      }
      const byAgent = agentEnvironments(settings, environment)
      const library = createLibrary(environment, byAgent)
      const { run } = await commands[name].load()
      const invocation = { operands, flags, environment, byAgent, library, language, t, out }
      return (await run(invocation).finally(library.close)) ?? 0
    }
    return 0
  } catch (error) {
    out.warn(sentence(toProblem(error), t))
    return error instanceof Misuse ? 2 : 1
  }
}

function languageOf({ language }: Settings, environment: Environment): Language {
  if (language !== 'system') return language
  const { LC_ALL, LC_MESSAGES, LANG } = environment
  return /^zh/i.test(LC_ALL || LC_MESSAGES || LANG || '') ? 'zh' : 'en'
}

/** Parses leniently and checks afterwards, since Node's own complaints are in English only. */
function parse(args: string[]): { flags: Flags; words: string[] } {
  const { values, positionals, tokens } = parseArgs({ args, options, strict: false, tokens: true })
  for (const token of tokens) {
    if (token.kind !== 'option') continue
    const option = { option: token.rawName }
    if (!Object.hasOwn(options, token.name)) throw new Misuse({ key: 'cli.unknownOption', values: option })
    const needsValue = options[token.name as OptionName].type === 'string'
    if (!needsValue && token.value !== undefined) throw new Misuse({ key: 'cli.takesNoValue', values: option })
    const missing = !token.value || (!token.inlineValue && token.value.startsWith('--'))
    if (needsValue && missing) throw new Misuse({ key: 'cli.needsValue', values: option })
  }
  return { flags: values as Flags, words: positionals }
}

/** A link can name only a machine that the user has added. */
function machineOf(flags: Flags, link: string | undefined, { machines }: Settings): Machine | undefined {
  const name = flags.machine ?? parseLink(link ?? '')?.machine
  const added = machines.find((machine) => machine.name === name)
  if (added || name === undefined) return added
  if (flags.machine === undefined) throw new Failure({ key: 'desktop.unknownMachine', values: { machine: name } })
  return { name }
}

/** The same command for the machine that it names. */
function argumentsOf(name: CommandName, operands: string[], { machine: _, ...flags }: Flags): string[] {
  const words = Object.entries(flags).map(([option, value]) =>
    value === true ? `--${option}` : `--${option}=${value}`,
  )
  return [name, ...words, '--', ...operands]
}

function isCommand(name: string): name is CommandName {
  return Object.hasOwn(commands, name)
}

function unknownCommand(name: string): Misuse {
  const meant = nearestSubcommand(name)
  if (!meant || meant === name) return new Misuse({ key: 'cli.unknownCommand', values: { name } })
  return new Misuse({ key: 'cli.nearCommand', values: { name, meant } })
}

function check(name: CommandName, operands: string[], flags: Flags, t: Translate): void {
  const {
    operands: [fewest, most],
    options: allowed,
  } = commands[name]
  const foreign = Object.keys(flags).find((option) => option !== 'machine' && !allowed.some((own) => own === option))
  if (foreign) throw new Misuse({ key: 'cli.foreignOption', values: { name, option: `--${foreign}` } })
  if (operands.length < fewest || operands.length > most || operands.includes('')) {
    throw new Misuse({ key: 'cli.usage', values: { usage: t(`cli.help.${name}.usage`) } })
  }
  if (flags.limit !== undefined && !/^[1-9]\d*$/.test(flags.limit)) throw new Misuse({ key: 'cli.badLimit' })
  const agents = builtInAgents.flatMap(({ id, source }) => (source ? id : []))
  if (flags.agent !== undefined && !agents.includes(flags.agent)) {
    throw new Misuse({ key: 'cli.unknownAgent', values: { agent: flags.agent, agents: agents.join(', ') } })
  }
}

function help(only: CommandName | undefined, t: Translate): string {
  const names = only ? [only] : Object.keys(commands).filter(isCommand)
  const used = new Set<OptionName>(names.flatMap((name) => commands[name].options))
  used.add('machine')
  for (const option of only ? [] : (['help', 'version'] as const)) used.add(option)
  const usages = [...(only ? [] : (['open'] as const)), ...names].map((name) => [
    t(`cli.help.${name}.usage`),
    t(`cli.help.${name}.about`),
  ])
  const flags = [...used].map((name) => [
    `--${name}${options[name].type === 'string' ? ' <…>' : ''}`,
    t(`cli.option.${name}`),
  ])
  return [
    ...usages.map(([usage, about]) => `${usage}\n    ${about}`),
    '',
    ...flags.map(([flag = '', about]) => `  ${flag.padEnd(18)}${about}`),
  ].join('\n')
}
