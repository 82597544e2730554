/** ACP's content blocks, to and from Rejoin's. */
import { basename } from 'node:path'
import type { ContentBlock } from '@agentclientprotocol/sdk/unstable'
import type { ImageBlock, PromptBlock } from '../../shared/items'

export function toContent(block: PromptBlock): ContentBlock {
  switch (block.type) {
    case 'text':
      return block
    case 'image':
      return { type: 'image', mimeType: block.mimeType, data: block.data ?? '' }
    case 'file':
      return block.uri
        ? { type: 'resource_link', name: block.name, uri: block.uri }
        : { type: 'text', text: block.name }
  }
}

/** Adapters replay an attachment as text: a link, and then the file's content in a `context` tag. */
export function toPromptBlocks(content: ContentBlock): PromptBlock[] {
  switch (content.type) {
    case 'text': {
      if (/^\s*<context ref="/.test(content.text)) return []
      const [, name, uri] = /^\[@([^\n]*?)\]\((\w+:[^\n]*)\)(?:$|\n<context ref=")/.exec(content.text) ?? []
      if (name === undefined || uri === undefined) return [{ type: 'text', text: content.text }]
      const [, mimeType, data] = /^data:(image\/[\w.+-]+);base64,(.*)/.exec(uri) ?? []
      return [mimeType ? { type: 'image', mimeType, data } : { type: 'file', name, uri }]
    }
    case 'image':
      return imagesOf([content])
    case 'resource_link':
      return [{ type: 'file', name: content.name, uri: content.uri }]
    case 'resource':
      return [{ type: 'file', name: basename(content.resource.uri), uri: content.resource.uri }]
    case 'audio':
      return [{ type: 'file', name: content.mimeType }]
  }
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
