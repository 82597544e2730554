/** File names and contents need not be UTF-8. Any other byte becomes a lone surrogate, and comes back unchanged. */
import { isUtf8 } from 'node:buffer'
import { join } from 'node:path'

const escapeBase = 0xdc00

export function toText(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString()
  return bytes
    .toString('latin1')
    .replaceAll(/[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}|[\x80-\xff]/g, (run) => {
      const sequence = Buffer.from(run, 'latin1')
      return isUtf8(sequence)
        ? sequence.toString()
        : String.fromCharCode(...[...sequence].map((byte) => escapeBase + byte))
    })
}

export function toBytes(text: string): Buffer {
  if (text.isWellFormed()) return Buffer.from(text)
  const parts = text.split(/([\udc80-\udcff])/u)
  return Buffer.concat(
    parts.map((part, index) => (index % 2 ? Buffer.of(part.charCodeAt(0) - escapeBase) : Buffer.from(part))),
  )
}

/** A path for `node:fs`, which takes a name that is not UTF-8 only as bytes. */
export function onDisk(root: string, path: string): Buffer {
  return toBytes(join(root, path))
}

/** Reads what git prints with `-z`. */
export function fromRecords(output: Buffer): string[] {
  return toText(output).split('\0').slice(0, -1)
}

/** Writes what git reads with `-z`. */
export function toRecords(records: readonly string[]): Buffer {
  return toBytes(records.map((record) => `${record}\0`).join(''))
}
