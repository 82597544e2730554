import { agentName, t } from '../app/preferences'
import { Spinner } from '../ui/spinner'

/** Stands where the agent's options will be. */
export function Connecting({ agent }: { agent: string }) {
  return (
    <span role="status" className="flex h-7 items-center gap-1.5 px-2 text-sm text-faint">
      <Spinner size={12} />
      {t('composer.connecting', { agent: agentName(agent) })}
    </span>
  )
}
