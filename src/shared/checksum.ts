import { type PromptBlock, textOf } from './items'

/** Tells prompts apart without keeping their words. It is 32-bit FNV-1a. */
export function checksumOf(blocks: readonly PromptBlock[]): number {
  const text = textOf(blocks).trim()
  let sum = 0x811c9dc5
  for (let at = 0; at < text.length; at++) sum = Math.imul(sum ^ text.charCodeAt(at), 0x01000193)
  return sum >>> 0
}
