/** A log has a prompt's files, its sessions and Rejoin's note as text. This tells them from the user's words again. */
import { unescape } from 'node:querystring'
import type { HistoryItem, PromptBlock } from '../../../../shared/items'
import { splitNote } from '../../../../shared/note'
import { briefProducer, splitBriefs } from '../../../../shared/session-mention'
import { eventItem } from './items'

const attachedFile = /^\[@([^\]\n]{1,500})\]\(([a-z][\w+.-]*:[^\s]{0,4000})\)(?=\n<context ref="|\n?$)/

/** Gathers one row of the user's side: their own words, and the context that was put in with them. */
export class Prompt {
  readonly blocks: PromptBlock[] = []
  readonly #injected: { producer: string; text: string }[] = []

  addText(text: string): void {
    const { words: message, note } = splitNote(text)
    const { words, sessions } = splitBriefs(message)
    this.#addWords(words)
    for (const { brief, ...session } of sessions) {
      this.blocks.push(session)
      this.inject(briefProducer, brief)
    }
    this.inject('Rejoin', note)
  }

  #addWords(text: string): void {
    const [link = '', name, uri = ''] = attachedFile.exec(text) ?? []
    if (name !== undefined) this.blocks.push({ type: 'file', name: fileName(name, uri), uri })
    const rest = text.slice(link.length)
    if (rest.startsWith('\n<context ref="') && rest.endsWith('</context>')) this.inject('attachment', rest)
    else if (rest.trim()) this.blocks.push({ type: 'text', text: rest })
  }

  addImage(image: PromptBlock | undefined): void {
    if (image) this.blocks.push(image)
  }

  inject(producer: string, text: string | undefined): void {
    if (text?.trim()) this.#injected.push({ producer, text: text.trim() })
  }

  items(id: string, at: number | undefined): HistoryItem[] {
    const injected = this.#injected.map((context, index) =>
      eventItem({ type: 'injected', id: `${id}:${index}`, ...context }, at),
    )
    if (this.blocks.length === 0) return injected
    return [{ type: 'user', id, blocks: this.blocks, ...(at === undefined ? {} : { at }) }, ...injected]
  }
}

/** A name that the adapter cut from the end of the address is still percent-encoded. */
function fileName(name: string, uri: string): string {
  return uri.endsWith(`/${name}`) ? unescape(name) : name
}
