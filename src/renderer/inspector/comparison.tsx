import { clsx } from 'clsx'
import { Check, CircleHelp, Minus } from 'lucide-react'
import { useMemo } from 'react'
import { compareInstructions, latestInFolder } from '../../shared/inspector/compare'
import { type Instructions, unreadable } from '../../shared/inspector/facts'
import { refOf, sessionKey, type SessionSummary } from '../../shared/session'
import { call } from '../app/ipc'
import { showSession, showTab } from '../app/navigation'
import { agentName, say, t } from '../app/preferences'
import { useSessions } from '../app/sessions'
import { shortPath } from '../ui/format'
import { useAsync } from '../ui/use-async'
import { card, Note, Reading, Section } from './parts'

const sights = {
  seen: { icon: Check, tint: 'text-ok' },
  'not-seen': { icon: Minus, tint: 'text-soft' },
  unknown: { icon: CircleHelp, tint: 'text-faint' },
}

interface Props {
  session: SessionSummary
  /** Those of `session`, which are kept current. The other sessions' are read once. */
  instructions: Instructions
  usualFiles: string[]
}

export function Comparison({ session, instructions, usualFiles }: Props) {
  const byKey = useSessions((sessions) => sessions.byKey)
  const latest = useMemo(() => latestInFolder(byKey.values(), session), [byKey, session])
  const isThis = (other: SessionSummary) => sessionKey(other) === sessionKey(session)
  const { value: others } = useAsync([session.cwd, ...[session, ...latest].map(sessionKey)].join(), () =>
    Promise.all(latest.map(async (other) => (isThis(other) ? undefined : instructionsOf(other)))),
  )
  if (latest.every(isThis)) return null
  const columns = others?.map((other) => other ?? instructions)
  return (
    <Section title={t('inspector.compare.title')} aside={<Note>{t('inspector.compare.aside')}</Note>}>
      {columns ? (
        <div className={card}>
          <table className="w-full table-fixed text-left">
            <thead>
              <tr className="text-sm *:px-3 *:py-2 *:align-top *:font-medium">
                <th className="w-[31%] text-faint">{t('inspector.compare.file')}</th>
                {latest.map((other) => (
                  <th key={other.agent}>
                    {agentName(other.agent)}
                    <SessionLink session={other} current={isThis(other)} />
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {compareInstructions(session.cwd, columns, usualFiles).map((file) => (
                <tr key={file.path} className="border-t *:h-9 *:truncate *:px-3">
                  <th scope="row" title={file.path} className="font-mono text-code font-normal">
                    {shortPath(file.path, session.cwd)}
                  </th>
                  {file.sights.map((sight, index) => {
                    const { icon: Icon, tint } = sights[sight]
                    return (
                      <td key={index}>
                        <span className={clsx('flex items-center gap-1.5 text-sm', tint)}>
                          <Icon aria-hidden size={13} className="shrink-0" />
                          {t(`inspector.sight.${sight}`)}
                        </span>
                      </td>
                    )
                  })}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      ) : (
        <Reading />
      )}
      {columns?.map((column, index) => {
        const other = latest[index]
        if (column.status !== 'unknown' || !other || isThis(other)) return null
        return (
          <Note key={other.agent}>
            {t('inspector.compare.why', { agent: agentName(other.agent), reason: say(column.reason) })}
          </Note>
        )
      })}
    </Section>
  )
}

function SessionLink({ session, current }: { session: SessionSummary; current: boolean }) {
  const style = 'block max-w-full truncate text-xs font-normal text-faint'
  if (current) return <span className={style}>{t('inspector.compare.thisSession')}</span>
  return (
    <button
      type="button"
      className={clsx(style, 'hover:text-accent hover:underline')}
      onClick={() => {
        showSession(session)
        showTab('context')
      }}
    >
      {session.title ?? t('common.untitled')}
    </button>
  )
}

function instructionsOf(session: SessionSummary): Promise<Instructions> {
  return call('inspector.instructions', { ...refOf(session), cwd: session.cwd }).catch(unreadable)
}
