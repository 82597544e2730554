import fuzzysort from 'fuzzysort'
import { useMemo, useState } from 'react'
import { flushSync } from 'react-dom'
import { shortcuts } from '../../shared/commands'
import { availableCommands, runCommand } from '../app/commands'
import { showSession } from '../app/navigation'
import { agentName, t } from '../app/preferences'
import { useSessions } from '../app/sessions'
import { Modal } from '../ui/dialog'
import { baseName } from '../ui/format'
import { Keys } from '../ui/keys'
import { isEnter, movedIndex } from '../ui/list-keys'

interface Item {
  label: string
  detail?: string
  keys?: string
  run: () => void
}

const sessionsShown = 20

/** Runs any command that applies now, or goes to a session by its title. */
export function Palette({ onClose }: { onClose: () => void }) {
  const [text, setText] = useState('')
  const [cursor, setCursor] = useState(0)
  const [{ commands, sessions }] = useState(gather)
  const items = useMemo(() => {
    const best = (candidates: Item[], limit?: number) =>
      fuzzysort.go(text, candidates, { key: 'label', limit, threshold: 0.4 }).map(({ obj }) => obj)
    return text.trim() ? [...best(commands), ...best(sessions, sessionsShown)] : commands
  }, [text, commands, sessions])

  function run(item: Item | undefined) {
    if (!item) return
    // Closing gives the focus back, so it has to come before a command that moves the focus.
    flushSync(onClose)
    item.run()
  }

  return (
    <Modal title={t('command.palette')} onClose={onClose}>
      <input
        data-autofocus
        role="combobox"
        aria-label={t('command.palette')}
        aria-expanded={items.length > 0}
        aria-controls="palette-items"
        aria-activedescendant={items.length > 0 ? `palette-${cursor}` : undefined}
        placeholder={t('search.palette')}
        spellCheck={false}
        value={text}
        onChange={(event) => {
          setText(event.target.value)
          setCursor(0)
        }}
        onKeyDown={(event) => {
          if (isEnter(event)) {
            event.preventDefault()
            run(items[cursor])
          }
          const index = movedIndex(event, cursor, items.length)
          if (index === undefined) return
          setCursor(index)
          document.getElementById(`palette-${index}`)?.scrollIntoView({ block: 'nearest' })
        }}
        className="h-12 shrink-0 border-b px-4 text-lg outline-none"
      />
      {items.length === 0 && <p className="p-6 text-center text-faint">{t('search.noMatch')}</p>}
      <div
        id="palette-items"
        role="listbox"
        aria-label={t('search.results')}
        tabIndex={0}
        hidden={items.length === 0}
        className="max-h-96 scroll-py-1.5 overflow-y-auto p-1.5"
      >
        {items.map((item, index) => (
          // oxlint-disable-next-line jsx-a11y/click-events-have-key-events -- the keys are handled by the field above
          <div
            key={index}
            id={`palette-${index}`}
            role="option"
            tabIndex={-1}
            aria-selected={index === cursor}
            onClick={() => run(item)}
            className="flex h-8 items-center justify-between gap-4 rounded-md px-2.5 select-none hover:bg-hover aria-selected:bg-selected"
          >
            <span className="truncate">{item.label}</span>
            <span className="shrink-0 text-xs text-faint">
              {item.keys ? <Keys accelerator={item.keys} /> : item.detail}
            </span>
          </div>
        ))}
      </div>
    </Modal>
  )
}

function gather(): { commands: Item[]; sessions: Item[] } {
  return {
    commands: availableCommands()
      .filter((id) => id !== 'palette')
      .map((id) => ({ label: t(`command.${id}`), keys: shortcuts[id], run: () => runCommand(id) })),
    sessions: [...useSessions.getState().byKey.values()].map((session) => ({
      label: session.title ?? '',
      detail: `${agentName(session.agent)} · ${baseName(session.cwd)}`,
      run: () => showSession(session),
    })),
  }
}
