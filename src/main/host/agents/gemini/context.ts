/**
 * What Gemini CLI's model sees. A project's instruction files are in the message that opens a session, which is renewed
 * on resuming, and those of a subfolder come with a tool's result. The user's own file is in the system prompt, which
 * is not logged. A compaction keeps the latest messages, by writing them again.
 */
import type { RowId } from '../../../../shared/rows'
import type { CreateContextReader } from '../context'
import { observe, plain, unknown } from '../context/disk'
import { type Fields, fields, records, string, strings } from '../logs/json'
import { geminiHistory } from './log'
import { tokensOf } from './messages'
import { isSummary, partsOf, producerOf, wordsOf } from './records'
import { discovered } from './tools'

const loadedFile = /^--- Context from: (.+) ---\n([^]*?)\n--- End of Context from: \1 ---$/gm

export const createContextReader: CreateContextReader = (ledger) => {
  /** The transcript's rows for each message that the model has, in order, apart from the opening one. */
  let history = new Map<string, RowId[]>()
  /** It is sent anew after a compaction. */
  let openingRows: RowId[] = []
  let opening = new Map<string, string>()
  const nested = new Map<string, string>()
  /** A summary, and the ids of the messages written after it: an acknowledgement, and then the copies. */
  let compacting: { id: string; written: string[] } | undefined
  /** Older logs repeat a summary with every edit. */
  const compacted = new Set<string>()

  function takeFiles({ content }: Fields): void {
    const text = wordsOf(content)
    const producer = producerOf(text)
    if (producer === 'session_context' || producer === 'loaded_context') opening = filesIn(text)
    for (const { functionResponse } of partsOf(content)) {
      const found = discovered.exec(string(fields(fields(functionResponse).response).output) ?? '')?.[1]
      for (const [path, file] of filesIn(found ?? '')) nested.set(path, file)
    }
  }

  function compact(id: string, [, ...copies]: string[]): void {
    compacting = undefined
    if (compacted.has(id)) return
    compacted.add(id)
    const originals = [...history.values()]
    history = new Map(copies.map((copy, index) => [copy, originals.at(index - copies.length) ?? []]))
    const kept = new Set<RowId>([`compaction:${id}`, ...openingRows, ...[...history.values()].flat()])
    ledger.compactAll(id, (row) => kept.has(row))
    nested.clear()
  }

  function edit({ $rewindTo: target, $patch: patch }: Fields): void {
    const order = [...history.keys()]
    const from = order.indexOf(string(target) ?? '')
    const { removeIds, orderIds } = fields(patch)
    for (const id of [...(from < 0 ? [] : order.slice(from)), ...strings(removeIds)]) history.delete(id)
    for (const id of strings(orderIds)) {
      const rows = history.get(id)
      if (rows && history.delete(id)) history.set(id, rows)
    }
  }

  return {
    rowsAfter: (file, from) => geminiHistory.rowsAfter(file, from),

    take(row, { ids, compaction }) {
      const id = string(row.id)
      const tokens = tokensOf(row)
      if (id !== undefined && tokens) ledger.call(id, tokens, ids)
      const snapshot = records(fields(row.$set).messages)
      if (id === undefined) {
        const afterSummary = () =>
          strings(snapshot.slice(snapshot.findIndex(isSummary) + 1).map((message) => message.id))
        if (compaction) compact(compaction, afterSummary())
        else if (compacting && row.$patch) compact(compacting.id, compacting.written)
        else if (row.$patch ?? row.$rewindTo) edit(row)
        else if (snapshot.length > 0 && ids.length > 0) openingRows = ids
      } else if (compaction) compacting = { id: compaction, written: [] }
      else if (compacting) compacting.written.push(id)
      else if (producerOf(wordsOf(row.content)) === 'session_context') openingRows = ids
      else if (row.type === 'user' || row.type === 'gemini') history.set(id, ids)
      for (const message of [row, ...snapshot.slice(0, 1), ...records(fields(row.$patch).updates)]) takeFiles(message)
    },

    async instructions() {
      const files = Array.from(new Map([...opening, ...nested]), ([path, text]) =>
        // What a file imports is worked into its text.
        observe(
          path,
          text,
          text.includes('<!-- Imported from: ') ? undefined : (onDisk) => plain(onDisk) === plain(text),
        ),
      )
      if (files.length === 0) return unknown('inspector.unknown.noRows')
      return { status: 'observed', files: await Promise.all(files), partial: true }
    },
  }
}

function filesIn(text: string): Map<string, string> {
  return new Map(text.matchAll(loadedFile).map(([, path = '', content = '']) => [path, content]))
}
