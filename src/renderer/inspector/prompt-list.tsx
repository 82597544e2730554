import { defaultRangeExtractor, useVirtualizer } from '@tanstack/react-virtual'
import { useEffect, useMemo, useState } from 'react'
import { type Prompt, promptsOf } from '../../shared/inspector/digest'
import { rowId } from '../../shared/rows'
import type { SessionSummary } from '../../shared/session'
import { t } from '../app/preferences'
import { jumpTo } from '../session/jump'
import { Modal } from '../ui/dialog'
import { fullTime } from '../ui/format'
import { isEnter, movedIndex } from '../ui/list-keys'
import { Reading, Trouble } from './parts'
import { useDigest } from './use-digest'

const rowHeight = 32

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
  const cursor = found < 0 ? prompts.length - 1 : found
  const [scroller, setScroller] = useState<HTMLElement | null>(null)
  const list = useVirtualizer({
    count: prompts.length,
    getScrollElement: () => scroller,
    estimateSize: () => rowHeight,
    rangeExtractor: (range) => [...new Set([...defaultRangeExtractor(range), cursor])].sort((a, b) => a - b),
    overscan: 8,
  })
  useEffect(() => {
    scroller?.querySelector(`#outline-${cursor}`)?.scrollIntoView({ block: 'nearest' })
  }, [scroller, cursor, list.scrollRect?.height])

  function go(prompt: Prompt | undefined) {
    if (!prompt) return
    onClose()
    jumpTo(session, { rowId: rowId(prompt) })
  }

  return (
    <Modal title={t('command.outline')} onClose={onClose}>
      <div className="flex shrink-0 items-center border-b pr-4">
        <input
          data-autofocus
          role="combobox"
          aria-label={t('inspector.outline.filter')}
          aria-expanded={prompts.length > 0}
          aria-controls="outline-prompts"
          aria-activedescendant={prompts.length > 0 ? `outline-${cursor}` : undefined}
          placeholder={t('inspector.outline.filter')}
          spellCheck={false}
          value={filter}
          onChange={(event) => setFilter(event.target.value)}
          onKeyDown={(event) => {
            if (isEnter(event)) {
              event.preventDefault()
              go(prompts[cursor])
            }
            setChosen(prompts[movedIndex(event, cursor, prompts.length) ?? -1]?.id ?? chosen)
          }}
          className="h-12 min-w-0 flex-1 px-4 text-lg outline-none"
        />
        {loading && <Reading />}
      </div>
      {problem && (
        <div className="p-1.5">
          <Trouble problem={problem} retry={reload} />
        </div>
      )}
      {prompts.length === 0 && !loading && (
        <p className="p-6 text-center text-faint">
          {t(filter ? 'inspector.outline.noMatch' : 'inspector.outline.empty')}
        </p>
      )}
      <div
        ref={setScroller}
        id="outline-prompts"
        role="listbox"
        aria-label={t('command.outline')}
        tabIndex={0}
        hidden={prompts.length === 0}
        className="max-h-[28rem] scroll-py-1.5 overflow-y-auto p-1.5"
      >
        <div className="relative" style={{ height: list.getTotalSize() }}>
          {list.getVirtualItems().map(({ index, start }) => {
            const prompt = prompts[index]
            return (
              // oxlint-disable-next-line jsx-a11y/click-events-have-key-events -- the keys are handled by the field above
              <div
                key={index}
                id={`outline-${index}`}
                role="option"
                tabIndex={-1}
                aria-selected={index === cursor}
                aria-posinset={index + 1}
                aria-setsize={prompts.length}
                onClick={() => go(prompt)}
                className="absolute flex w-full items-center gap-3 rounded-md px-2.5 select-none hover:bg-hover aria-selected:bg-selected"
                style={{ top: start, height: rowHeight }}
              >
                <span className="min-w-6 shrink-0 text-right text-xs text-faint tabular-nums">
                  {!loading && prompt?.turn}
                </span>
                <span className="flex-1 truncate">{prompt?.text || t('common.image')}</span>
                <span className="shrink-0 text-xs text-faint tabular-nums">{fullTime(prompt?.at ?? 0)}</span>
              </div>
            )
          })}
        </div>
      </div>
    </Modal>
  )
}
