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
  /** The transcript's rows for each message that the model has, in order. */
  let history = new Map<string, RowId[]>()
  let opening = new Map<string, string>()
  const nested = new Map<string, string>()
  /** A summary, and how many messages have been written after it: an acknowledgement, and then the copies. */
  let compacting: { id: string; written: number } | undefined
  let openingRow: RowId | undefined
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

  function compact(id: string, keptCount: number): void {
    compacting = undefined
    if (compacted.has(id)) return
    compacted.add(id)
    history = new Map(keptCount > 0 ? [...history].slice(-keptCount) : [])
    const kept = new Set<RowId>([`compaction:${id}`, ...[...history.values()].flat()])
    // The opening message is sent anew.
    ledger.compactAll(id, (row) => kept.has(row) || row === openingRow)
    nested.clear()
  }

  return {
    rowsAfter: (file, from) => geminiHistory.rowsAfter(file, from),

    take(row, { ids, compaction }) {
      const id = string(row.id)
      const tokens = tokensOf(row)
      if (id !== undefined && tokens) ledger.call(id, tokens, ids)
      const snapshot = records(fields(row.$set).messages)
      if (compaction && id !== undefined) compacting = { id: compaction, written: 0 }
      else if (compaction) compact(compaction, snapshot.length - snapshot.findIndex(isSummary) - 2)
      else if (compacting && id !== undefined) compacting.written++
      else if (compacting && row.$patch) compact(compacting.id, compacting.written - 1)
      else if (id !== undefined && (row.type === 'user' || row.type === 'gemini')) history.set(id, ids)
      else {
        const order = [...history.keys()]
        const from = order.indexOf(string(row.$rewindTo) ?? '')
        const rewound = from < 0 ? [] : order.slice(from)
        for (const removed of [...rewound, ...strings(fields(row.$patch).removeIds)]) history.delete(removed)
      }
      openingRow ??= ids.find((each) => each.startsWith('injected:'))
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
