import type { Excerpt } from '../../shared/inspector/facts'
import type { Row } from '../../shared/rows'
import { visibleTexts } from '../../shared/visible-text'
import { call } from '../app/ipc'
import { t } from '../app/preferences'
import { CodeBlock } from '../ui/code-block'
import { Markdown } from '../ui/markdown/markdown'
import { ToolDetails } from '../ui/tool-details'
import { Disclosure, Loaded } from './parts'

const speakers = { user: 'inspector.speaker.user', thought: 'inspector.speaker.thought' } as const

/** One line for a message, which opens to all of it. */
export function Message({ excerpt, unlabelled }: { excerpt: Excerpt; unlabelled?: boolean }) {
  const { id, type, label, text } = excerpt
  const speaker = label ?? t(type === 'user' || type === 'thought' ? speakers[type] : 'inspector.speaker.agent')
  return (
    <Disclosure
      line={
        <>
          {!unlabelled && <span className="w-28 shrink-0 truncate text-sm text-faint">{speaker}</span>}
          <span className="truncate">{text || (unlabelled && speaker)}</span>
        </>
      }
    >
      <Loaded id={id} load={() => call('inspector.row', { id })}>
        {(row) => <Whole row={row} />}
      </Loaded>
    </Disclosure>
  )
}

function Whole({ row }: { row: Row }) {
  if (row.type === 'tool_call') return <ToolDetails call={row} />
  if (row.type === 'message' || row.type === 'thought') return <Markdown text={row.text} />
  return <CodeBlock code={row.type === 'injected' ? row.text : visibleTexts(row, true).join('\n')} />
}
