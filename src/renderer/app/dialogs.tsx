import { Palette } from '../palette/palette'
import { SearchDialog } from '../search/search-dialog'
import { RenameDialog } from '../session/rename-dialog'
import { Boundary } from '../ui/boundary'
import { ConfirmDialog } from '../ui/confirm-dialog'
import { deferred } from '../ui/deferred'
import { Dialog } from '../ui/dialog'
import { TextDialog } from '../ui/text-dialog'
import { useMachines } from './machines'
import { closeDialog, type DialogRequest, useNavigation } from './navigation'
import { t } from './preferences'

const SettingsDialog = deferred(async () => (await import('../settings/settings-dialog')).SettingsDialog)
const TrafficDialog = deferred(async () => (await import('../settings/traffic-dialog')).TrafficDialog)
const SignInDialog = deferred(async () => (await import('../settings/sign-in-dialog')).SignInDialog)
const InstallDialog = deferred(async () => (await import('../settings/install-dialog')).InstallDialog)
const DoctorDialog = deferred(async () => (await import('../doctor/doctor-dialog')).DoctorDialog)
const RepairDialog = deferred(async () => (await import('../doctor/repair-dialog')).RepairDialog)
const ContinueDialog = deferred(async () => (await import('../handoff/continue-dialog')).ContinueDialog)
const UndoDialog = deferred(async () => (await import('../undo/undo-dialog')).UndoDialog)
const MergeDialog = deferred(async () => (await import('../worktree/merge-dialog')).MergeDialog)
const FolderDialog = deferred(async () => (await import('../machines/folder-dialog')).FolderDialog)
const QuestionDialog = deferred(async () => (await import('../machines/question-dialog')).QuestionDialog)

export function Dialogs() {
  const dialogs = useNavigation((navigation) => navigation.dialogs)
  const [question] = useMachines((machines) => machines.questions)
  return (
    <>
      {dialogs.map((dialog) => (
        <Boundary key={dialog.kind}>{contentOf(dialog, () => closeDialog(dialog))}</Boundary>
      ))}
      {question && <QuestionDialog key={question.id} question={question} />}
    </>
  )
}

function contentOf(dialog: DialogRequest, onClose: () => void) {
  switch (dialog.kind) {
    case 'search':
      return <SearchDialog onClose={onClose} />
    case 'palette':
      return <Palette onClose={onClose} />
    case 'settings':
      return <SettingsDialog {...dialog} onClose={onClose} />
    case 'traffic':
      return <TrafficDialog onClose={onClose} />
    case 'sign-in':
      return <SignInDialog {...dialog} onClose={onClose} />
    case 'install':
      return <InstallDialog {...dialog} onClose={onClose} />
    case 'doctor':
      return <DoctorDialog {...dialog} onClose={onClose} />
    case 'repair':
      return <RepairDialog {...dialog} onClose={onClose} />
    case 'rename':
      return <RenameDialog session={dialog.ref} title={dialog.title} onClose={onClose} />
    case 'continue':
      return <ContinueDialog session={dialog.session} onClose={onClose} />
    case 'undo':
      return <UndoDialog request={dialog.request} onClose={onClose} />
    case 'merge':
      return <MergeDialog session={dialog.session} onClose={onClose} />
    case 'folder':
      return <FolderDialog {...dialog} onClose={onClose} />
    case 'confirm':
      return <ConfirmDialog {...dialog} onClose={onClose} />
    case 'text':
      return <TextDialog text={dialog.text} onClose={onClose} />
    case 'image':
      return (
        <Dialog title={t('common.image')} width="wide" onClose={onClose}>
          <img src={dialog.url} alt={t('common.image')} className="mx-auto rounded-lg" />
        </Dialog>
      )
  }
}
