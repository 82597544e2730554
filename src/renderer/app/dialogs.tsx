import { Suspense } from 'react'
import { Palette } from '../palette/palette'
import { SearchDialog } from '../search/search-dialog'
import { RenameDialog } from '../session/rename-dialog'
import { Boundary } from '../ui/boundary'
import { Dialog } from '../ui/dialog'
import { TextDialog } from '../ui/text-dialog'
import { closeDialog, type DialogRequest, useNavigation } from './navigation'
import { t } from './preferences'

export function Dialogs() {
  const dialogs = useNavigation((navigation) => navigation.dialogs)
  return dialogs.map((dialog) => (
    <Boundary key={dialog.kind}>
      <Suspense>{contentOf(dialog, () => closeDialog(dialog))}</Suspense>
    </Boundary>
  ))
}

function contentOf(dialog: DialogRequest, onClose: () => void) {
  switch (dialog.kind) {
    case 'search':
      return <SearchDialog onClose={onClose} />
    case 'palette':
      return <Palette onClose={onClose} />
    case 'rename':
      return <RenameDialog session={dialog.ref} title={dialog.title} onClose={onClose} />
    case 'text':
      return <TextDialog text={dialog.text} onClose={onClose} />
    case 'image':
      return (
        <Dialog title={t('common.image')} width="wide" onClose={onClose}>
          <img src={dialog.url} alt={t('common.image')} className="mx-auto rounded-lg" />
        </Dialog>
      )
    default:
      return null
  }
}
