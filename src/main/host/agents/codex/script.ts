/**
 * The tool calls in an `exec` script, which is JavaScript. Nothing is run: only values that are written out are read,
 * in the call or in a variable before it, and whatever the script computes counts as absent.
 */

export interface ScriptCall {
  tool: string
  input: unknown
}

/** A comment, a string, a word or a mark. A string needs no end, so that a broken script is still read in one pass. */
const token =
  /\/\/.*|\/\*[^]*?(?:\*\/|$)|"[^"\\\n]*(?:\\[^][^"\\\n]*)*"?|'[^'\\\n]*(?:\\[^][^'\\\n]*)*'?|`[^`\\]*(?:\\[^][^`\\]*)*`?|[\w$]+|\S/g
const escapes: Record<string, string> = { n: '\n', r: '\r', t: '\t', b: '\b', f: '\f', v: '\v', 0: '\0', '\n': '' }
const constants = new Map<string, unknown>([
  ['true', true],
  ['false', false],
  ['null', null],
])
const maxDepth = 16

export function callsIn(script: string): ScriptCall[] {
  return new ScriptReader(script).calls()
}

class ScriptReader {
  readonly #tokens: string[]
  readonly #variables = new Map(constants)
  #at = 0

  constructor(script: string) {
    this.#tokens = (script.match(token) ?? []).filter((text) => !/^\/[/*]/.test(text))
  }

  calls(): ScriptCall[] {
    const calls: ScriptCall[] = []
    while (this.#at < this.#tokens.length) {
      const name = this.#next()
      if (name === 'tools' && this.#takes('.')) {
        const tool = this.#next()
        if (this.#takes('(')) calls.push({ tool, input: this.#value(0) })
      } else if (this.#takes('=')) this.#variables.set(name, this.#value(0))
      else if (this.#takes('+', '=')) this.#variables.delete(name)
    }
    return calls
  }

  /** Stops at the first token that it cannot read, so that a call within an expression is still found. */
  #value(depth: number): unknown {
    let value = this.#term(depth)
    while (this.#takes('+')) {
      const more = this.#term(depth)
      value = typeof value === 'string' && typeof more === 'string' ? value + more : undefined
    }
    return /^[-*/%.([?|&<>=!]$/.test(this.#peek()) ? undefined : value
  }

  #term(depth: number): unknown {
    if (depth > maxDepth) return undefined
    if (this.#takes('{')) return this.#object(depth + 1)
    if (this.#takes('[')) return this.#array(depth + 1)
    const raw = this.#takes('String', '.', 'raw')
    if (/^["'`]/.test(this.#peek())) return textOf(this.#next(), raw)
    if (/^\d/.test(this.#peek())) return Number(this.#next())
    return this.#variables.has(this.#peek()) ? this.#variables.get(this.#next()) : undefined
  }

  #object(depth: number): Record<string, unknown> {
    const entries: [string, unknown][] = []
    while (/^["'\w$]/.test(this.#peek())) {
      const name = this.#next()
      const key = /^["']/.test(name) ? (textOf(name) ?? '') : name
      entries.push([key, this.#takes(':') ? this.#value(depth) : this.#variables.get(name)])
      if (!this.#takes(',')) break
    }
    this.#takes('}')
    return Object.fromEntries(entries)
  }

  #array(depth: number): unknown {
    const values: unknown[] = []
    while (this.#peek() !== ']') {
      values.push(this.#value(depth))
      if (!this.#takes(',')) break
    }
    if (!this.#takes(']')) return undefined
    if (!this.#takes('.', 'join', '(')) return values
    const separator = this.#value(depth)
    const areTexts = this.#takes(')') && values.every((value) => typeof value === 'string')
    return areTexts && typeof separator === 'string' ? values.join(separator) : undefined
  }

  #peek(): string {
    return this.#tokens[this.#at] ?? ''
  }

  #next(): string {
    return this.#tokens[this.#at++] ?? ''
  }

  #takes(...expected: string[]): boolean {
    const found = expected.every((text, index) => this.#tokens[this.#at + index] === text)
    if (found) this.#at += expected.length
    return found
  }
}

/** Undefined for a template with a value in it. */
function textOf(literal: string, raw = false): string | undefined {
  const body = literal.slice(1, -1)
  if (literal.startsWith('`') && body.replaceAll(/\\[^]/g, ' ').includes('${')) return undefined
  if (raw) return body
  return body.replaceAll(/\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|u\{[\da-fA-F]{1,5}\}|[^])/g, (_, code: string) =>
    code.length > 1
      ? String.fromCodePoint(Number.parseInt(code.replaceAll(/[ux{}]/g, ''), 16))
      : (escapes[code] ?? code),
  )
}
