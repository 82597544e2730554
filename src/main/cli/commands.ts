/** The subcommands. Each is loaded only when it runs, and has its help under `cli.help` in the catalogue. */
import type { Command, OptionName } from './command'

interface Entry {
  /** The fewest and the most. */
  operands: [number, number]
  options: OptionName[]
  load(): Promise<{ run: Command }>
}

export const commands = {
  list: { operands: [0, 0], options: ['json', 'agent', 'cwd', 'limit', 'active'], load: () => import('./list') },
  show: { operands: [1, 1], options: ['json', 'agent', 'cwd', 'context'], load: () => import('./show') },
  search: {
    operands: [0, Infinity],
    options: ['json', 'agent', 'cwd', 'limit', 'since', 'until', 'from', 'edited', 'phrase', 'newest', 'tool-output'],
    load: () => import('./search'),
  },
  usage: {
    operands: [0, 0],
    options: ['json', 'agent', 'cwd', 'limit', 'since', 'until', 'by'],
    load: () => import('./usage'),
  },
  doctor: { operands: [0, 0], options: ['json'], load: () => import('./doctor') },
  repair: { operands: [2, 2], options: ['yes'], load: () => import('./repair') },
} satisfies Record<string, Entry>

export type CommandName = keyof typeof commands
