import { clsx } from 'clsx'
import { File, Pencil } from 'lucide-react'
import { use } from 'react'
import { type FileBlock, textOf } from '../../shared/items'
import { oneLine } from '../../shared/printable'
import type { UserRow } from '../../shared/rows'
import { mentionedSession } from '../../shared/session-mention'
import { showSession } from '../app/navigation'
import { agentCan, agentName, t, usePreferences } from '../app/preferences'
import { report } from '../app/toasts'
import { useView } from '../session/view'
import { AgentMark } from '../ui/agent-mark'
import { IconButton } from '../ui/button'
import { Clipped } from '../ui/clipped'
import { CopyButton } from '../ui/copy-button'
import { fullTime } from '../ui/format'
import { useSought } from '../ui/sought'
import { Images } from './images'
import { editInFork } from './prompt-actions'
import { RowSource } from './row-scope'

/** What the user said, exactly as typed. */
export function Prompt({ row }: { row: UserRow }) {
  const source = use(RowSource)
  const own = useView(({ ref }) => ref?.sessionId === source.sessionId) && row.parent === undefined
  const forks = usePreferences((choice) => agentCan(source.agent, 'forkAtPrompt', choice))
  const text = textOf(row.blocks)
  const files = row.blocks.filter((block) => block.type === 'file')
  return (
    <div className={clsx('group/prompt relative pb-2', own ? 'pt-5' : 'pt-1')}>
      {/* oxlint-disable-next-line jsx-a11y/heading-has-content -- the label is its content, and the text is not said twice on screen */}
      {own && <h2 className="sr-only" aria-label={t('transcript.youSaid', { text: oneLine(text) })} />}
      <div className="-mx-3.5 space-y-2 rounded-xl bg-selected/70 px-3.5 py-2.5">
        {text && (
          <div>
            <Clipped text={text} field="text" lines={60} characters={8000}>
              {(shown) => <p className="text-prose wrap-anywhere whitespace-pre-wrap">{shown}</p>}
            </Clipped>
          </div>
        )}
        <Images images={row.blocks.filter((block) => block.type === 'image')} />
        {files.length > 0 && (
          <div className="flex flex-wrap gap-1.5">
            {files.map((file, index) => (
              <FileChip key={index} file={file} index={index} />
            ))}
          </div>
        )}
      </div>
      <div
        data-unmarked
        className="absolute top-1 right-0 flex items-center rounded-lg border bg-raised opacity-0 shadow-card group-hover/prompt:opacity-100 focus-within:opacity-100"
      >
        {row.at !== undefined && <span className="px-2 text-xs text-faint select-none">{fullTime(row.at)}</span>}
        <CopyButton text={text} label={t('transcript.copyMessage')} className="size-6!" />
        {own && forks && (
          <IconButton
            icon={Pencil}
            label={t('transcript.editInFork')}
            className="size-6!"
            onClick={() => void editInFork(row).catch(report)}
          />
        )}
      </div>
    </div>
  )
}

/** That of a session leads to it. */
function FileChip({ file, index }: { file: FileBlock; index: number }) {
  const sought = useSought(`file:${index}`)
  const session = mentionedSession(file)
  const chip = clsx(
    'flex items-center gap-1 rounded-md bg-hover px-1.5 py-0.5 text-sm text-soft',
    !sought && 'max-w-64',
  )
  const name = <span className={sought ? 'wrap-anywhere' : 'truncate'}>{file.name}</span>
  return session ? (
    <button
      type="button"
      title={t('handoff.openSession', { agent: agentName(session.agent) })}
      data-sought={sought?.nth}
      className={clsx(chip, 'cursor-pointer hover:text-ink')}
      onClick={() => showSession(session)}
    >
      <AgentMark agent={session.agent} />
      {name}
    </button>
  ) : (
    <div title={file.uri} data-sought={sought?.nth} className={chip}>
      <File aria-hidden size={12} className="shrink-0" />
      {name}
    </div>
  )
}
