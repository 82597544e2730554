import { use, useState } from 'react'
import type { TrustedFolder } from '../../shared/ipc/trust'
import { call } from '../app/ipc'
import { OnMachine } from '../app/machines'
import { agentName, t } from '../app/preferences'
import { report } from '../app/toasts'
import { Button } from '../ui/button'
import { shortPath } from '../ui/format'
import { ProblemNote } from '../ui/problem-note'
import { useAsync } from '../ui/use-async'

export function TrustPage() {
  const machine = use(OnMachine)
  const { value: listed, problem, reload } = useAsync('trust', () => call('trust.list', { machine }))
  const [remaining, setRemaining] = useState<TrustedFolder[]>()
  const folders = remaining ?? listed

  async function withdraw(answer: TrustedFolder) {
    await call('trust.withdraw', { machine, ...answer })
    setRemaining(await call('trust.list', { machine }))
  }

  return (
    <>
      <p className="pb-3 text-soft">{t('trust.about')}</p>
      {problem && <ProblemNote problem={problem} retry={reload} />}
      {folders?.length === 0 && <p className="text-faint">{t('trust.none')}</p>}
      <ul className="divide-y">
        {folders?.map(({ agent, folder }) => (
          <li key={`${agent} ${folder}`} className="flex items-center gap-3 py-2">
            <span className="min-w-0 flex-1 wrap-anywhere">{shortPath(folder)}</span>
            <span className="text-sm text-faint">{agentName(agent)}</span>
            <Button
              aria-label={t('trust.withdrawNamed', { agent: agentName(agent), folder: shortPath(folder) })}
              // The second half of a double click would land on the next folder, which has moved up.
              onClick={({ detail }) => detail < 2 && void withdraw({ agent, folder }).catch(report)}
            >
              {t('trust.withdraw')}
            </Button>
          </li>
        ))}
      </ul>
    </>
  )
}
