/**
 * A session's signature is a Bloom filter of the short runs of letters in its words: runs of three and four, or of one and
 * two in scripts whose every character says as much. It tells for certain that a text is not there, in a small part of
 * the room that the text takes.
 */
export type Signature = Int32Array

/** Chinese, Japanese and Korean begin here. */
const firstWide = 0x2e80
/** Each run sets two bits, so one that is absent passes at most one time in six. */
const mostSet = 0.4
const words = { fewest: 2 ** 3, most: 2 ** 19 }

export function signatureOf(gist: string): Signature {
  const hashes = hashesOf(gist)
  const room = 2 ** Math.ceil(Math.log2(1 + hashes.length / 4))
  let bits = new Int32Array(Math.max(words.fewest, Math.min(words.most, room)))
  const last = bits.length - 1
  for (const hash of hashes) bits[(hash >>> 10) & last]! |= bitsOf(hash)
  // Most runs occur many times, so it is folded in half for as long as that leaves it sparse.
  while (bits.length > words.fewest) {
    const half = bits.slice(bits.length / 2)
    let set = 0
    for (let index = 0; index < half.length; index++) set += bitCount((half[index]! |= bits[index]!))
    if (set > mostSet * 32 * half.length) break
    bits = half
  }
  return bits
}

/** What is in the signature of every gist that holds all these pieces. */
export function probeOf(pieces: readonly string[]): Int32Array {
  return hashesOf(pieces.join(' '))
}

export function mayHold(signature: Signature, probe: Int32Array): boolean {
  const last = signature.length - 1
  for (const hash of probe) {
    const wanted = bitsOf(hash)
    if ((signature[(hash >>> 10) & last]! & wanted) !== wanted) return false
  }
  return true
}

function hashesOf(text: string): Int32Array {
  const hashes = new Int32Array(2 * text.length)
  let count = 0
  // The hashes of the runs of each length that end at the latest character.
  let [one, two, three, inWord] = [0, 0, 0, 0]
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index)
    inWord = code > 0x20 ? inWord + 1 : 0
    const four = mixed(three, code)
    three = mixed(two, code)
    two = mixed(one, code)
    one = mixed(1, code)
    const isWide = code >= firstWide
    if (inWord >= (isWide ? 1 : 3)) hashes[count++] = isWide ? one : three
    if (inWord >= (isWide ? 2 : 4)) hashes[count++] = isWide ? two : four
  }
  return hashes.subarray(0, count)
}

function mixed(hash: number, code: number): number {
  const product = Math.imul(Math.imul(hash, 0x2545f491) ^ code, 0x9e3779b1)
  return product ^ (product >>> 15)
}

/** Both lie in one word, which the hash's higher bits choose. */
function bitsOf(hash: number): number {
  return (1 << hash) | (1 << (hash >>> 5))
}

function bitCount(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555)
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333)
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24
}
