import { flushSync } from 'react-dom'
import { createRoot } from 'react-dom/client'
import type { Row } from '../../shared/rows'
import { EntryView } from './entry-view'

const sample =
  '# A\n\nSome **bold**, _slanted_ and `coded` [words](a).\n\n- one\n- two\n\n| a |\n|---|\n| b |\n\n```\ncode\n```\n\nEnd'

/** Pays for compiling the rows' code and patterns while nothing else is going on, and not when the first session opens. */
export function warmUp(): void {
  requestIdleCallback(() => void document.fonts.load('12px "JetBrains Mono Variable"'))
  // A pattern is compiled on its second use, and again for text beyond Latin-1.
  for (const text of [sample, sample, `${sample}…`, `${sample}…`]) requestIdleCallback(() => layOutUnseen(text))
}

function layOutUnseen(text: string): void {
  const rows: Row[] = [
    { type: 'user', id: '', at: Date.now(), blocks: [{ type: 'text', text }] },
    { type: 'thought', id: '', text },
    { type: 'tool_call', id: '', command: text, exitCode: 0 },
    { type: 'message', id: '', text },
  ]
  const container = document.body.appendChild(document.createElement('div'))
  const root = createRoot(container)
  flushSync(() =>
    root.render(rows.map((row) => <EntryView key={row.type} id="" row={row} live={false} last={false} />)),
  )
  container.getBoundingClientRect()
  root.unmount()
  container.remove()
}
