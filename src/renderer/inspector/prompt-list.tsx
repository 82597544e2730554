import { useMemo, useState } from 'react'
import { promptsOf } from '../../shared/inspector/digest'
import { rowId } from '../../shared/rows'
import type { SessionSummary } from '../../shared/session'
import { t } from '../app/preferences'
import { jumpTo } from '../session/jump'
import { fullTime } from '../ui/format'
import { Picker } from '../ui/picker'
import { Trouble } from './parts'
import { useDigest } from './use-digest'

/** Every prompt of the session, oldest first, with the cursor on the latest. */
export function PromptList({ session, onClose }: { session: SessionSummary; onClose: () => void }) {
  const { digest, loading, problem, reload } = useDigest()
  const [filter, setFilter] = useState('')
  const prompts = useMemo(() => {
    const words = filter.toLowerCase().split(/\s+/)
    return promptsOf(digest)
      .map((prompt, index) => ({ ...prompt, turn: index + 1 }))
      .filter(({ text }) => words.every((word) => text.toLowerCase().includes(word)))
  }, [digest, filter])
  // By id, so that the cursor stays on its prompt when earlier ones arrive.
  const [chosen, setChosen] = useState<string>()
  const found = prompts.findIndex(({ id }) => id === chosen)
  return (
    <Picker
      title={t('command.outline')}
      placeholder={t('inspector.outline.filter')}
      text={filter}
      onText={setFilter}
      busy={loading}
      notes={
        problem && (
          <div className="p-1.5">
            <Trouble problem={problem} retry={reload} />
          </div>
        )
      }
      items={prompts}
      empty={!loading && t(filter ? 'inspector.outline.noMatch' : 'inspector.outline.empty')}
      cursor={found < 0 ? prompts.length - 1 : found}
      onCursor={(index) => setChosen(prompts[index]?.id)}
      onPick={(prompt) => {
        onClose()
        jumpTo(session, { rowId: rowId(prompt) })
      }}
      onClose={onClose}
      line={({ turn, text, at = 0 }) => (
        <>
          <span className="min-w-6 shrink-0 text-right text-xs text-faint tabular-nums">{!loading && turn}</span>
          <span className="flex-1 truncate">{text || t('common.image')}</span>
          <span className="shrink-0 text-xs text-faint tabular-nums">{fullTime(at)}</span>
        </>
      )}
    />
  )
}
