/** Seeded randomness, so that one seed always gives the same store. */
export class Random {
  #state: number

  constructor(seed: number | string) {
    this.#state = Array.from(String(seed)).reduce((hash, letter) => Math.imul(hash ^ letter.charCodeAt(0), 16777619), 1)
  }

  /** From 0 up to 1. */
  next(): number {
    this.#state = (this.#state + 0x9e3779b9) | 0
    let mixed = Math.imul(this.#state ^ (this.#state >>> 16), 0x85ebca6b)
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35)
    return ((mixed ^ (mixed >>> 16)) >>> 0) / 2 ** 32
  }

  /** Both ends included. */
  integer(least: number, most: number): number {
    return least + Math.floor(this.next() * (most - least + 1))
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.integer(0, choices.length - 1)]!
  }

  uuid(): string {
    return 'xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx'.replaceAll('x', () => this.integer(0, 15).toString(16))
  }

  bytes(length: number): Buffer {
    const words = new Uint32Array(Math.ceil(length / 4)).map(() => this.next() * 2 ** 32)
    return Buffer.from(words.buffer, 0, length)
  }
}
