/**
 * The browser lays out a run of text in quadratic time if it mixes scripts, or is in one that has no spaces: 100,000
 * characters take seconds. So a long run is cut into parts, at the end of a line where there is one.
 */

const longest = { untilLineEnds: 3000, withinLine: 6000 }
const beyondLatin = /[^\0-\u024f]/

/** Counts through the texts of one paragraph, cell or heading. */
export class Run {
  #length = 0
  #slow = false

  /** Whether to cut at a line break. */
  cutsAtBreak(): boolean {
    const cuts = this.#slow && this.#length >= longest.untilLineEnds
    if (cuts) this.#length = 0
    return cuts
  }

  /** The run's next text, with a cut between each part and the next. */
  parts(text: string): string[] {
    this.#slow ||= beyondLatin.test(text)
    const parts: string[] = []
    let rest = text
    while (this.#slow && this.#length + rest.length > longest.withinLine) {
      const most = rest.slice(0, Math.max(0, longest.withinLine - this.#length)).replace(/\p{Surrogate}$/u, '')
      const end = most.lastIndexOf('\n') + 1 || most.lastIndexOf(' ') + 1 || most.length
      parts.push(rest.slice(0, end))
      rest = rest.slice(end)
      this.#length = 0
    }
    this.#length += rest.length
    return [...parts, rest]
  }
}
