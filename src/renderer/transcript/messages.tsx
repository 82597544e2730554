import { Lightbulb } from 'lucide-react'
import { oneLine } from '../../shared/printable'
import { rowId, type TextRow } from '../../shared/rows'
import { t } from '../app/preferences'
import { CopyButton } from '../ui/copy-button'
import { Markdown } from '../ui/markdown/markdown'
import { Disclosure } from './disclosure'

interface Props {
  row: TextRow
  streaming: boolean
}

export function AgentMessage({ row, streaming }: Props) {
  return (
    <div data-reply className="group/message relative -mr-6 py-2 pr-6">
      <Markdown text={row.text} field="text" streaming={streaming && row.continues} />
      <CopyButton
        text={row.text}
        label={t('transcript.copyMessage')}
        className="absolute right-0 bottom-2 size-6! opacity-0 group-hover/message:opacity-100 focus-visible:opacity-100"
      />
    </div>
  )
}

export function Thought({ row, streaming }: Props) {
  const gist = streaming ? row.text.slice(-300).trimEnd().split('\n').at(-1) : row.text
  return (
    <Disclosure
      id={rowId(row)}
      icon={<Lightbulb size={14} />}
      summary={
        <>
          <span className="shrink-0">{t(streaming ? 'transcript.thinking' : 'transcript.thought')}</span>
          <span className="truncate text-faint">{oneLine(gist ?? '').replaceAll(/[*`#]/g, '')}</span>
        </>
      }
    >
      <div className="text-soft">
        <Markdown text={row.text} field="text" streaming={streaming} />
      </div>
    </Disclosure>
  )
}
