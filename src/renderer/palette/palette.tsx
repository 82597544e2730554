import fuzzysort from 'fuzzysort'
import { useMemo, useState } from 'react'
import { flushSync } from 'react-dom'
import { shortcuts } from '../../shared/commands'
import { availableCommands, runCommand } from '../app/commands'
import { showSession } from '../app/navigation'
import { agentName, t } from '../app/preferences'
import { useSessions } from '../app/sessions'
import { baseName } from '../ui/format'
import { Keys } from '../ui/keys'
import { Picker } from '../ui/picker'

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

  return (
    <Picker
      title={t('command.palette')}
      placeholder={t('search.palette')}
      text={text}
      onText={(typed) => {
        setText(typed)
        setCursor(0)
      }}
      items={items}
      empty={t('search.noMatch')}
      cursor={cursor}
      onCursor={setCursor}
      onPick={(item) => {
        // Closing gives the focus back, so it has to come before a command that moves the focus.
        flushSync(onClose)
        item.run()
      }}
      onClose={onClose}
      line={({ label, keys, detail }) => (
        <>
          <span className="flex-1 truncate">{label}</span>
          <span className="shrink-0 text-xs text-faint">{keys ? <Keys accelerator={keys} /> : detail}</span>
        </>
      )}
    />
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
