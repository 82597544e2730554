import { Activity } from 'react'
import { flushSync } from 'react-dom'
import { createRoot } from 'react-dom/client'
import type { Row } from '../../shared/rows'
import { localRef } from '../../shared/session'
import { SessionComposer } from '../composer/session-composer'
import { KeepChanges } from '../review/session-changes'
import { EntryView } from '../transcript/entry-view'
import { Transcript } from '../transcript/transcript'
import { Header } from './header'

const sample =
  '# A\n\nSome **bold**, _slanted_ and `coded` [words](a).\n\n- one\n- two\n\n| a |\n|---|\n| b |\n\n```\ncode\n```\n\nEnd'

/** Pays for compiling the screen's code and patterns while nothing else is going on, and not when the first session opens. */
export function warmUp(): void {
  requestIdleCallback(() => void document.fonts.load('12px "JetBrains Mono Variable"'))
  // A pattern is compiled on its second use, and again for text beyond Latin-1.
  for (const text of [sample, sample, `${sample}…`, `${sample}…`]) requestIdleCallback(() => layOutUnseen(text))
  requestIdleCallback(renderUnseen)
}

/** What is hidden has no effects, so nothing is asked about a session that does not exist. */
function renderUnseen(): void {
  const session = { ...localRef('', ''), cwd: '', updatedAt: 0 }
  const root = createRoot(document.createElement('div'))
  root.render(
    <Activity mode="hidden">
      <KeepChanges session={session}>
        <Header session={session} />
        <Transcript session={session} />
        <SessionComposer session={session} />
      </KeepChanges>
    </Activity>,
  )
  requestIdleCallback(() => root.unmount())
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
