import Anser from 'anser'
import { memo, useMemo } from 'react'
import { printable } from '../../shared/printable'
import { terminalText } from '../../shared/terminal-text'
import { Clipped } from './clipped'
import { useSought } from './sought'

/** A program's output. Colours are kept, and every other escape code is dropped. */
export const TerminalOutput = memo(function TerminalOutput({ text, keep }: { text: string; keep?: 'start' | 'end' }) {
  // Unless a match has to be found in it, only the part that is shown is cleaned.
  const sought = useSought('output') !== undefined
  const output = useMemo(() => (sought ? terminalText(text) : text).trimEnd(), [text, sought])
  return (
    <Clipped text={output} field="output" lines={40} characters={6000} keep={keep}>
      {(shown) => (
        <pre className="px-3 py-2 font-mono text-code wrap-anywhere whitespace-pre-wrap text-soft">
          {coloured(shown)}
        </pre>
      )}
    </Clipped>
  )
})

function coloured(text: string) {
  return Anser.ansiToJson(terminalText(text), { use_classes: true, remove_empty: true }).map(
    ({ content, fg, decorations }, index) => {
      const name = /^ansi-(?:bright-)?(black|red|green|yellow|blue|magenta|cyan|white)$/.exec(fg)?.[1]
      return (
        <span
          key={index}
          className={decorations.includes('bold') ? 'font-bold' : undefined}
          style={{ color: name && `var(--ansi-${name})` }}
        >
          {printable(content)}
        </span>
      )
    },
  )
}
