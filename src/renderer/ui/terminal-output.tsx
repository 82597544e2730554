import Anser from 'anser'
import { memo } from 'react'
import { printable } from '../../shared/printable'
import { Clipped } from './clipped'

/** A program's output. Colours are kept, and every other escape code is dropped. */
export const TerminalOutput = memo(function TerminalOutput({ text, keep }: { text: string; keep?: 'start' | 'end' }) {
  return (
    <Clipped text={text.trimEnd()} lines={40} characters={6000} keep={keep}>
      {(shown) => (
        <pre className="px-3 py-2 font-mono text-code wrap-anywhere whitespace-pre-wrap text-soft">
          {coloured(shown)}
        </pre>
      )}
    </Clipped>
  )
})

/* oxlint-disable no-control-regex -- these are about control characters */
const titlesAndLinks = /\x1b\][^\x07\x1b]*(?:\x07|\x1b\\|$)/g
const unfinishedCode = /\x1b\[?[\d;]*$/
/* oxlint-enable no-control-regex */
/** A progress bar returns to the start of its line and writes over it. */
const overwritten = /(?<=^|\n)[^\n]*\r(?=[^\r\n])/g

function coloured(text: string) {
  const cleaned = text.replace(titlesAndLinks, '').replace(unfinishedCode, '').replace(overwritten, '')
  return Anser.ansiToJson(cleaned, { use_classes: true, remove_empty: true }).map(
    ({ content, fg, decorations }, index) => {
      const name = /^ansi-(?:bright-)?(black|red|green|yellow|blue|magenta|cyan|white)$/.exec(fg)?.[1]
      return (
        <span
          key={index}
          className={decorations.includes('bold') ? 'font-bold' : undefined}
          style={{ color: name && `var(--ansi-${name})` }}
        >
          {printable(content.replaceAll('\r', ''))}
        </span>
      )
    },
  )
}
