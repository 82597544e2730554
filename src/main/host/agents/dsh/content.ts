/** The blocks of a dsh message. Types that Rejoin does not know are left out. */
import type { ImageBlock, PromptBlock } from '../../../../shared/items'
import { fields, records, string, type Fields } from '../logs/json'

export function textIn(content: unknown, type: 'text' | 'reasoning' = 'text'): string {
  return records(content)
    .flatMap((block) => (block.type === type && string(block.text)) || [])
    .join('\n\n')
}

export function imagesIn(content: unknown): ImageBlock[] {
  return promptBlocks(content).filter((block) => block.type === 'image')
}

export function promptBlocks(content: unknown): PromptBlock[] {
  return records(content).flatMap((block): PromptBlock | [] => {
    const { attachmentId, mediaType, name } = fields(block.attachment)
    if (block.type === 'text') return { type: 'text', text: string(block.text) ?? '' }
    if (block.type === 'file') return { type: 'file', name: string(name) ?? '' }
    if (block.type !== 'image') return []
    const mimeType = string(mediaType) ?? ''
    return { type: 'image', mimeType, locator: `${string(attachmentId)} ${mimeType}`, name: string(name) }
  })
}

/** Undefined unless the locator names an attachment by its hash, so that it can lead nowhere else. */
export function parseLocator(locator: string): { hash: string; mimeType: string } | undefined {
  const [, hash, mimeType] = /^sha256:([\da-f]{64}) (image\/[\w.+-]+)$/.exec(locator) ?? []
  return hash && mimeType ? { hash, mimeType } : undefined
}

/** Every other kind of source is context that dsh or a plugin added. */
export function isPrompt(message: Fields): boolean {
  return fields(message.source).kind === 'user'
}
