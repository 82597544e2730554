/** What shows in place of another machine's session. */
import { useMachines } from '../app/machines'
import { t } from '../app/preferences'
import { useView } from '../session/view'
import { Spinner } from '../ui/spinner'
import { LinkNote, stateWords } from './link-state'

/** In place of rows that are on their way. It shows only once that has taken a while. */
export function Awaited({ machine }: { machine: string }) {
  const isLinked = useMachines(({ states }) => states.has(machine) && states.get(machine)?.kind !== 'offline')
  const hasFailed = useView(({ problem }) => problem !== undefined)
  if (!isLinked || hasFailed) return null
  return (
    <p className="m-auto flex items-center gap-2 text-soft transition-opacity delay-500 starting:opacity-0">
      <Spinner />
      {t('machines.awaited', { machine })}
    </p>
  )
}

/** In place of a session that cannot be read. */
export function OfflineScreen({ machine }: { machine: string }) {
  const state = useMachines(({ states }) => states.get(machine))
  return (
    <div className="column flex flex-col gap-2 pt-[30vh]">
      <h1 className="px-1 text-lg font-semibold">{t('machines.offline', { machine })}</h1>
      {state?.kind === 'connecting' && <p className="px-1 text-soft">{stateWords(state)}</p>}
      <LinkNote machine={machine} />
    </div>
  )
}
