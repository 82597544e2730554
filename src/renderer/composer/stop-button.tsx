import { Square } from 'lucide-react'
import { shortcuts } from '../../shared/commands'
import { t } from '../app/preferences'
import { IconButton } from '../ui/button'
import { focusBox } from './focus'

export function StopButton({ draftKey, disabled, onStop }: { draftKey: string; disabled?: boolean; onStop(): void }) {
  return (
    <IconButton
      variant="secondary"
      icon={Square}
      label={t('command.stop')}
      keys={shortcuts.stop}
      disabled={disabled}
      className="*:size-2.5 *:fill-current"
      onClick={() => {
        focusBox(draftKey)
        onStop()
      }}
    />
  )
}
