import { Bot, FolderSymlink, Server, ShieldCheck, SlidersHorizontal, X } from 'lucide-react'
import { useState } from 'react'
import { thisMachine } from '../../shared/session'
import { OnMachine } from '../app/machines'
import { t } from '../app/preferences'
import { MachineSelect } from '../machines/machine-select'
import { MachinesPage } from '../machines/machines-page'
import { Button, IconButton } from '../ui/button'
import { Modal } from '../ui/dialog'
import { AgentsPage } from './agents-page'
import { FoldersPage } from './folders-page'
import { GeneralPage } from './general-page'
import { TrustPage } from './trust-page'

const pages = [
  { id: 'general', icon: SlidersHorizontal, Page: GeneralPage },
  { id: 'agents', icon: Bot, Page: AgentsPage },
  { id: 'machines', icon: Server, Page: MachinesPage },
  { id: 'trust', icon: ShieldCheck, Page: TrustPage },
  { id: 'folders', icon: FolderSymlink, Page: FoldersPage },
] as const

interface Props {
  page?: (typeof pages)[number]['id']
  machine?: string
  onClose: () => void
}

export function SettingsDialog({ page, onClose, ...wanted }: Props) {
  const [machine, setMachine] = useState(wanted.machine ?? thisMachine)
  const [current, setCurrent] = useState(pages.find(({ id }) => id === page) ?? pages[0])
  return (
    <Modal title={t('command.settings')} width="wide" onClose={onClose}>
      <div className="flex h-[38rem] min-h-0">
        <div className="flex w-44 shrink-0 flex-col gap-0.5 border-r bg-sunken p-2.5">
          <h2 className="px-2.5 pt-1 pb-3 text-lg font-semibold">{t('command.settings')}</h2>
          {pages.map((entry) => (
            <Button
              key={entry.id}
              variant="ghost"
              icon={entry.icon}
              aria-pressed={entry === current}
              data-autofocus={entry === current || undefined}
              className="justify-start gap-2"
              onClick={() => setCurrent(entry)}
            >
              {t(`settings.${entry.id}.title`)}
            </Button>
          ))}
        </div>
        <div className="flex min-w-0 flex-1 flex-col">
          <div className="flex items-center justify-between py-2.5 pr-2.5 pl-6">
            <h3 className="text-lg font-semibold">{t(`settings.${current.id}.title`)}</h3>
            {(current.id === 'agents' || current.id === 'trust') && (
              <MachineSelect value={machine} onChange={setMachine} className="mr-2 ml-auto" />
            )}
            <IconButton icon={X} label={t('common.close')} onClick={onClose} />
          </div>
          <div className="min-h-0 overflow-y-auto px-6 pt-1 pb-6">
            <OnMachine key={machine} value={machine}>
              <current.Page />
            </OnMachine>
          </div>
        </div>
      </div>
    </Modal>
  )
}
