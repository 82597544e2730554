/** Collects figures, and prints their medians as Markdown tables: one per size of store, with a column per agent. */

export interface Figure {
  unit?: 'ms' | 'MB' | '%' | ''
  goal?: string
}

export type Recorder = (work: string, value: number, figure?: Figure) => void

interface Line extends Figure {
  samples: Map<string, number[]>
}

export const peerColumn = 'CloudCLI'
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
  const withPeer = all.delete(peerColumn)
  const columns = [...all, ...(withPeer ? [peerColumn] : [])]
  const header = ['Work', ...columns, ...(withPeer ? ['Ratio'] : []), 'Goal']
  const rows = Array.from(lines, ([work, { samples, unit, goal = '' }]) => {
    const of = (column: string) => (samples.has(column) ? median(samples.get(column)) : undefined)
    const cells = columns.map((column) => (of(column) === undefined ? '' : formatted(of(column), unit)))
    const ratio = of(peerColumn) / of(peerAgent)
    return [work, ...cells, ...(withPeer ? [Number.isFinite(ratio) ? `${ratio.toFixed(1)}×` : ''] : []), goal]
  })
  const rule = header.map((_, index) => (index === 0 || index === header.length - 1 ? '---' : '--:'))
  return [header, rule, ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n')
}
