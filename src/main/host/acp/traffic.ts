/** The latest lines to and from the adapters, for bug reports. In memory only, bounded, and with keys taken out. */
import type { TrafficLine } from '../../../shared/agents'
import type { Environment } from '../environment'
import { limits } from '../limits'

const hidden = '[hidden]'
const secretName = /key|token|secret|password|credential|headers/i
const secretShapes = [
  /\bsk-[\w-]{8,}/g,
  /(?<=\bBearer )[\w.~+/=-]{8,}/g,
  /(?<="(?:\w*api_?key|\w*token|\w*secret|password)": ?")(?:[^"\\]|\\.)+/gi,
  /(?<=:\/\/[^\s/:@]{1,100}:)[^\s/@]+(?=@)/g,
  // The user's answers to a form, in which an agent can ask for a secret.
  /(?<="action":"accept","content":).+/g,
]

export class Traffic {
  #lines: TrafficLine[] = []
  readonly #secrets = new Set<string>()

  lines(): TrafficLine[] {
    return this.#lines.slice(-limits.trafficLines)
  }

  hideKeysOf(env: Environment): void {
    for (const [name, value = ''] of Object.entries(env)) {
      if (secretName.test(name) && value.length >= 8) this.#secrets.add(value)
    }
  }

  redact(text: string): string {
    return [...this.#secrets, ...secretShapes].reduce<string>((rest, secret) => rest.replaceAll(secret, hidden), text)
  }

  /** Takes a stream's chunks. Only the start of each line is kept, however long the line is. */
  tap(agent: string, direction: TrafficLine['direction'], onLine?: (text: string) => void) {
    // Twice what is shown, so that a key across the cut is still whole when it is looked for.
    const line = Buffer.alloc(limits.trafficLineLength * 2)
    let length = 0
    const flush = () => {
      const text = this.redact(line.toString('utf8', 0, length))
        .slice(0, limits.trafficLineLength)
        .trimEnd()
      length = 0
      if (!text) return
      if (this.#lines.push({ at: Date.now(), agent, direction, text }) > limits.trafficLines * 2) {
        this.#lines = this.lines()
      }
      onLine?.(text)
    }
    const write = (chunk: Uint8Array) => {
      // Of a flood, only the last lines are worth the time.
      const skipped = direction === 'stderr' && chunk.length > line.length ? chunk.lastIndexOf(10, -line.length) + 1 : 0
      if (skipped > 0) length = 0
      for (let start = skipped; start < chunk.length;) {
        const newline = chunk.indexOf(10, start)
        const end = newline < 0 ? chunk.length : newline
        const kept = chunk.subarray(start, Math.min(end, start + line.length - length))
        line.set(kept, length)
        length += kept.length
        if (newline >= 0) flush()
        start = end + 1
      }
    }
    return { write, flush }
  }
}
