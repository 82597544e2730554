/** A message on the user's side, with what was attached to it. */
import { unescape } from 'node:querystring'
import type { HistoryItem, ImageBlock } from '../../../../shared/items'
import { type Fields, records, string, strings } from '../logs/json'
import { Prompt } from '../logs/prompt'

/** How a file that was attached over ACP is written into the text. */
const linkedFile = /\n?\[Resource link: ([a-z][\w+.-]*:[^\s\]]{1,4000})\]/g

export function promptItems(
  id: string,
  data: Fields,
  at: number | undefined,
  imageOf: (attachment: Fields) => ImageBlock | undefined,
): HistoryItem[] {
  const prompt = new Prompt()
  const text = string(data.content) ?? ''
  const producer = producerOf(data)
  if (producer) prompt.inject(producer, text || string(data.transformedContent))
  else prompt.addText(text.replaceAll(linkedFile, ''))
  for (const [, uri = ''] of producer ? [] : text.matchAll(linkedFile)) {
    prompt.blocks.push({ type: 'file', name: unescape(uri.slice(uri.lastIndexOf('/') + 1)), uri })
  }
  for (const attachment of producer ? [] : records(data.attachments)) {
    const [name] = strings([attachment.displayName, attachment.title, attachment.path, attachment.url])
    const image = imageOf(attachment)
    if (image) prompt.addImage(image)
    else if (name) prompt.blocks.push({ type: 'file', name })
  }
  return prompt.items(id, at)
}

/** Who sent it, unless the user did or had it sent. */
function producerOf({ source, isAutopilotContinuation }: Fields): string | undefined {
  if (isAutopilotContinuation === true) return 'autopilot'
  return /^(system|skill|agent|autopilot|instruction|hook|jit)/.exec(string(source) ?? '')?.[1]
}
