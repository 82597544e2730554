import { Hourglass, X } from 'lucide-react'
import { useEffect, useState } from 'react'
import type { RetentionPolicy } from '../../shared/expiry'
import type { SessionSummary } from '../../shared/session'
import { call } from '../app/ipc'
import { agentName, t } from '../app/preferences'
import { useSessions } from '../app/sessions'
import { confirm, report } from '../app/toasts'
import { actionsOf } from '../session/actions'
import { Button, IconButton } from '../ui/button'
import { fullTime, placeName } from '../ui/format'
import { lookForExpiring, useExpiry } from './store'
import { watchExpiry } from './watch'

const years = [1, 10]

/** Mounted once, at the foot of the window. It also keeps the marks current. */
export function ExpiryOffer() {
  useEffect(watchExpiry, [])
  const { wanted, deadlines, byMachine } = useExpiry()
  const [key] = wanted.filter((one) => one in deadlines).sort((a, b) => (deadlines[a] ?? 0) - (deadlines[b] ?? 0))
  const session = useSessions(({ byKey }) => (key ? byKey.get(key) : undefined))
  const policy = session && byMachine[session.machine]?.policies[session.agent]
  if (!key || !session || !policy) return null
  return <Offer session={session} deadline={deadlines[key] ?? 0} policy={policy} />
}

function Offer({ session, deadline, policy }: { session: SessionSummary; deadline: number; policy: RetentionPolicy }) {
  const { byMachine, lookedAt } = useExpiry()
  const { deadlines = {} } = byMachine[session.machine] ?? {}
  const others = useSessions(({ byKey }) => {
    return Object.keys(deadlines).filter((key) => byKey.get(key)?.agent === session.agent).length - 1
  })
  const [busy, setBusy] = useState(false)
  const agent = agentName(session.agent)
  const values = { agent, title: session.title ?? t('common.untitled'), time: fullTime(deadline) }

  async function keepFor(days: number): Promise<void> {
    setBusy(true)
    try {
      await call('expiry.extend', { machine: session.machine, agent: session.agent, days })
      await lookForExpiring(session.machine)
      // A project's settings may now be the shortest, and the offer then says so.
      const now = useExpiry.getState().byMachine[session.machine]?.policies[session.agent]
      if (!now || now.days >= days) confirm({ key: 'expiry.kept', values: { agent, count: days } })
    } finally {
      setBusy(false)
    }
  }

  return (
    <section aria-label={t('expiry.title')} className="shrink-0 border-t p-2">
      <div className="flex flex-wrap items-start gap-x-2.5 gap-y-1 rounded-lg border border-waiting/30 bg-waiting/6 py-1.5 pr-1.5 pl-3">
        <Hourglass aria-hidden size={15} className="mt-1.5 shrink-0 text-waiting" />
        <div role="alert" className="min-w-0 flex-1 basis-80 py-1 wrap-anywhere">
          <p>{t(deadline <= lookedAt ? 'expiry.due' : 'expiry.from', values)}</p>
          <p className="mt-0.5 text-sm text-soft">
            {others > 0 && t('expiry.others', { count: others })} {t('expiry.period', { count: policy.days })}{' '}
            {t(`expiry.${policy.decidedBy}`, {
              setting: policy.setting,
              file: placeName({ machine: session.machine, cwd: policy.file }),
            })}
          </p>
        </div>
        <div className="ml-auto flex gap-1.5">
          {policy.decidedBy === 'user' ? (
            years
              .filter((count) => 365 * count > policy.days)
              .map((count) => (
                <Button key={count} disabled={busy} onClick={() => void keepFor(365 * count).catch(report)}>
                  {t('expiry.keep', { count })}
                </Button>
              ))
          ) : (
            <Button onClick={() => void actionsOf(session).export().catch(report)}>{t('command.export')}</Button>
          )}
          <IconButton icon={X} label={t('common.dismiss')} onClick={() => useExpiry.setState({ wanted: [] })} />
        </div>
      </div>
    </section>
  )
}
