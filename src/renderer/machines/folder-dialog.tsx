import { Check, Folder } from 'lucide-react'
import { useState } from 'react'
import { call } from '../app/ipc'
import { say, t } from '../app/preferences'
import { Picker } from '../ui/picker'
import { useAsync } from '../ui/use-async'

interface Props {
  machine: string
  start?: string
  onPick: (folder: string | undefined) => void
  onClose: () => void
}

/** The system's dialog knows only this machine's folders. Here a path is typed, or walked with the list. */
export function FolderDialog({ machine, start = '~', onPick, onClose }: Props) {
  const [text, setText] = useState(start.replace(/\/?$/, '/'))
  const [cursor, setCursor] = useState(0)
  const split = text.lastIndexOf('/') + 1
  const [above, begun] = [text.slice(0, split), text.slice(split)]
  const { value, problem, loading } = useAsync(above, () => call('workspace.folders', { machine, path: above }))
  const fits = (name: string) => (begun ? name.toLowerCase().startsWith(begun.toLowerCase()) : !name.startsWith('.'))
  const inside = value?.names.filter(fits).map((name) => ({ name })) ?? []
  const items = value && !begun ? [{ name: '' }, ...(value.path === '/' ? [] : [{ name: '..' }]), ...inside] : inside

  function type(typed: string) {
    setText(typed)
    setCursor(0)
  }

  function close(folder?: string) {
    onClose()
    onPick(folder)
  }

  const folder = value?.path.replace(/\/?$/, '/') ?? ''
  return (
    <Picker
      title={t('machines.pickFolder', { machine })}
      placeholder={t('machines.pickFolder', { machine })}
      text={text}
      onText={type}
      busy={loading}
      stale={loading}
      items={items}
      empty={problem && say(problem)}
      cursor={cursor}
      onCursor={setCursor}
      onPick={({ name }) =>
        name ? type(name === '..' ? folder.replace(/[^/]+\/$/, '') : `${folder}${name}/`) : close(value?.path)
      }
      onClose={() => close()}
      line={({ name }) => {
        const Icon = name ? Folder : Check
        return (
          <>
            <Icon aria-hidden size={14} className="shrink-0 text-faint" />
            <span className="truncate">{name || t('machines.useFolder', { folder: `${machine}:${value?.path}` })}</span>
          </>
        )
      }}
    />
  )
}
