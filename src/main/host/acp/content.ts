/** ACP's content blocks, to and from Rejoin's. */
import { basename } from 'node:path'
import type { ContentBlock } from '@agentclientprotocol/sdk/unstable'
import type { ImageBlock, PromptBlock } from '../../../shared/items'
import { briefText } from '../../../shared/session-mention'
import type { Prompt } from '../agents/logs/prompt'

export function toContent(block: PromptBlock): ContentBlock {
  switch (block.type) {
    case 'text':
      return block
    case 'image':
      return { type: 'image', mimeType: block.mimeType, data: block.data ?? '' }
    case 'file':
      if (block.brief !== undefined) return { type: 'text', text: briefText(block) }
      return block.uri
        ? { type: 'resource_link', name: block.name, uri: block.uri }
        : { type: 'text', text: block.name }
  }
}

export function addToPrompt(prompt: Prompt, content: ContentBlock): void {
  if (content.type === 'text') prompt.addText(content.text)
  else if (content.type === 'resource_link') prompt.blocks.push({ type: 'file', name: content.name, uri: content.uri })
  else if (content.type === 'resource') {
    prompt.blocks.push({ type: 'file', name: basename(content.resource.uri), uri: content.resource.uri })
  } else prompt.addImage(imagesOf([content])[0])
}

export function plainText(blocks: readonly ContentBlock[]): string {
  return blocks
    .flatMap((block) => {
      if (block.type === 'text') return block.text
      if (block.type === 'resource_link') return block.uri
      return block.type === 'resource' && 'text' in block.resource ? block.resource.text : []
    })
    .join('\n')
}

export function imagesOf(blocks: readonly ContentBlock[]): ImageBlock[] {
  return blocks.flatMap((block) =>
    block.type === 'image' ? { type: 'image', mimeType: block.mimeType, data: block.data } : [],
  )
}
