/** The parts of a message or a result. */
import type { ImageBlock } from '../../../../shared/items'
import type { ImageLocator } from '../logs/history'
import { type Fields, records, string, strings } from '../logs/json'

export function textOf(content: unknown, separator = '\n'): string {
  return string(content) ?? strings(records(content).map(({ text }) => text)).join(separator)
}

export function imagesOf(content: unknown, image: ImageLocator): ImageBlock[] | undefined {
  const images = records(content).flatMap((part) => imageOf(part, image) ?? [])
  return images.length > 0 ? images : undefined
}

export function imageOf(part: Fields, image: ImageLocator): ImageBlock | undefined {
  const url = string(part.image_url ?? part.imageUrl)
  if (url === undefined) return image(string(part.mimeType), string(part.data))
  const [heading = '', mimeType] = /^data:([^;,]{1,60});base64,/.exec(url) ?? []
  return image(mimeType, url.slice(heading.length))
}
