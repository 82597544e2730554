import { PanelLeft } from 'lucide-react'
import { shortcuts } from '../../shared/commands'
import { runCommand } from '../app/commands'
import { useNavigation } from '../app/navigation'
import { t } from '../app/preferences'
import { IconButton } from '../ui/button'

/** For a screen's header. It shows only while the rail is closed. */
export function OpenRailButton() {
  const railOpen = useNavigation((navigation) => navigation.railOpen)
  if (railOpen) return null
  return (
    <IconButton
      icon={PanelLeft}
      label={t('command.toggleRail')}
      keys={shortcuts.toggleRail}
      onClick={() => runCommand('toggleRail')}
    />
  )
}
