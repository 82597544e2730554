/** Collects figures, and prints their medians as Markdown tables: one per size of store, with a column per agent. */

export interface Figure {
  unit?: 'ms' | 'MB' | '%' | ''
  goal?: string
}

export type Recorder = (work: string, value: number, figure?: Figure) => void

interface Line extends Figure {
  samples: Map<string, number[]>
}

/** The peer as its user has it, with its page, and its server alone, asked through its API with nothing drawn. */
export const peerColumns = { app: 'CloudCLI', server: 'Its server alone' }
/** The peer reads only this agent's store. */
export const peerAgent = 'claude'

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b)
  return (sorted[Math.floor((sorted.length - 1) / 2)] + sorted[Math.floor(sorted.length / 2)]) / 2
}

function formatted(value: number, unit = 'ms'): string {
  const digits = unit === '%' || (unit === 'ms' && Math.abs(value) < 10) ? 1 : 0
  return `${value.toLocaleString('en', { maximumFractionDigits: digits })} ${unit}`.trim()
}

export class Report {
  readonly #tables = new Map<string, Map<string, Line>>()

  recorder(table: string, column: string): Recorder {
    return (work, value, figure) => {
      const lines = this.#tables.get(table) ?? new Map<string, Line>()
      const line = { samples: new Map<string, number[]>(), ...lines.get(work), ...figure }
      line.samples.set(column, [...(line.samples.get(column) ?? []), value])
      this.#tables.set(table, lines.set(work, line))
      console.error(`  ${column}: ${work}: ${formatted(value, line.unit)}`)
    }
  }

  markdown(): string {
    return Array.from(this.#tables, ([title, lines]) => `### ${title}\n\n${table(lines)}`).join('\n\n')
  }
}

function table(lines: Map<string, Line>): string {
  const all = new Set([...lines.values()].flatMap(({ samples }) => [...samples.keys()]))
  const peers = Object.values(peerColumns).filter((column) => all.delete(column))
  const header = ['Work', ...all, ...peers, 'Goal']
  const rows = Array.from(lines, ([work, { samples, unit, goal = '' }]) => {
    const cell = (column: string) => (samples.has(column) ? formatted(median(samples.get(column)), unit) : '')
    const withRatio = (column: string) =>
      cell(column) && `${cell(column)} (${(median(samples.get(column)) / median(samples.get(peerAgent))).toFixed(1)}×)`
    return [work, ...Array.from(all, cell), ...peers.map(withRatio), goal]
  })
  const rule = header.map((_, index) => (index === 0 || index === header.length - 1 ? '---' : '--:'))
  return [header, rule, ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n')
}
