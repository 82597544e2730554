import { clsx } from 'clsx'
import { type KeyboardEvent, useState } from 'react'
import { sessionKey } from '../../shared/session'
import { type Grouping, measured, type Tally, tokenKinds } from '../../shared/usage'
import { percentOf } from '../../shared/usage-wording'
import { showSession } from '../app/navigation'
import { t } from '../app/preferences'
import { AgentMark } from '../ui/agent-mark'
import { Button } from '../ui/button'
import { shortPath } from '../ui/format'
import { movedIndex } from '../ui/list-keys'
import { type Choice, choose, type Tab, tabs, useChoice } from './choice'
import type { Shown } from './use-report'
import { daysText, figure, nameOf } from './wording'

interface Row {
  key: string
  name: string
  aside?: string
  agent?: string
  tally: Tally
  /** Absent for a session that cannot be opened. */
  open?: () => void
}

const rowsAtFirst = 50

export function Breakdown({ shown }: { shown: Shown }) {
  const current = useChoice((choice) => choice.tab)
  function onKeyDown({ key }: KeyboardEvent) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key]
    const next = step && tabs.at((tabs.indexOf(current) + step) % tabs.length)
    if (next) showTab({ tab: next })
  }
  return (
    <section aria-label={t('usage.tab.label')}>
      <div role="tablist" aria-label={t('usage.tab.label')} className="mb-2 flex w-fit rounded-lg bg-hover p-0.5">
        {tabs.map((tab) => (
          <button
            key={tab}
            id={`usage-tab-${tab}`}
            type="button"
            role="tab"
            aria-selected={tab === current}
            aria-controls="usage-table"
            tabIndex={tab === current ? 0 : -1}
            onClick={() => choose({ tab })}
            onKeyDown={onKeyDown}
            className="h-6 rounded-md px-2.5 text-sm text-soft hover:text-ink aria-selected:bg-[light-dark(white,#ffffff1c)] aria-selected:text-ink aria-selected:shadow-card"
          >
            {t(`usage.tab.${tab}`)}
          </button>
        ))}
      </div>
      <div id="usage-table" role="tabpanel" aria-labelledby={`usage-tab-${current}`}>
        <Table key={current} shown={shown} tab={current} />
      </div>
    </section>
  )
}

/** The row that had the focus is about to go, so the tab takes it. */
function showTab(change: Partial<Choice> & Pick<Choice, 'tab'>): void {
  choose(change)
  document.getElementById(`usage-tab-${change.tab}`)?.focus()
}

function rowsOf({ projects, agents, models, days, sessions }: Shown, tab: Tab): Row[] {
  const group = (grouping: Grouping, key: string, tally: Tally): Row => {
    return { key, name: nameOf(grouping, key), tally, open: () => showTab({ [grouping]: key, tab: 'session' }) }
  }
  switch (tab) {
    case 'project':
      return projects.map((tally) => ({ ...group(tab, tally.project, tally), aside: shortPath(tally.project) }))
    case 'agent':
      return agents.map((tally) => ({ ...group(tab, tally.agent, tally), agent: tally.agent }))
    case 'model':
      return models.map((tally) => group(tab, tally.model, tally))
    case 'day':
      return days.toReversed().map((tally) => {
        const picked = { since: tally.day, until: tally.day }
        const [name, aside] = [daysText(picked), daysText(picked, { weekday: 'long' })]
        return { key: tally.day, name, aside, tally, open: () => showTab({ picked, tab: 'session' }) }
      })
    case 'session':
      return sessions.map((session) => ({
        key: sessionKey(session),
        name: session.gone ? t('usage.gone') : (session.title ?? t('common.untitled')),
        aside: nameOf('project', session.project),
        agent: session.agent,
        tally: session,
        open: session.gone ? undefined : () => showSession(session),
      }))
  }
}

function Table({ shown, tab }: { shown: Shown; tab: Tab }) {
  const { measure, total, sessionCount } = shown
  const [limit, setLimit] = useState(rowsAtFirst)
  const [stop, setStop] = useState(0)
  const all = rowsOf(shown, tab)
  const rows = all.slice(0, limit)
  const largest = Math.max(...all.map(({ tally }) => measured(tally, measure))) || 1
  const columns = [...tokenKinds, 'tokens' as const, ...(total.cost === undefined ? [] : ['cost' as const])]
  // In a narrow window the kinds of token give way, apart from the one that is chosen.
  const cell = (column: (typeof columns)[number]) =>
    clsx('px-2 text-right', column !== measure && column !== 'tokens' && column !== 'cost' && '@max-3xl:hidden')

  function onKeyDown(event: KeyboardEvent<HTMLElement>, index: number) {
    const next = movedIndex(event, index, rows.length)
    if (next !== undefined) event.currentTarget.closest('tbody')?.querySelectorAll('button')[next]?.focus()
  }

  return (
    <>
      <table className="w-full table-fixed whitespace-nowrap tabular-nums">
        <thead>
          <tr className="h-8 border-b text-xs text-faint *:font-normal">
            <th scope="col" className="px-2 text-left">
              {t(`usage.column.${tab}`)}
            </th>
            <th scope="col" className="w-28 px-2 text-left @max-xl:hidden">
              {t('usage.column.share')}
            </th>
            {columns.map((column) => (
              <th
                key={column}
                scope="col"
                className={clsx(column === 'cost' ? 'w-27' : 'w-21', cell(column), column === measure && 'text-ink')}
              >
                {t(`usage.measure.${column}`)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ key, name, aside, agent, tally, open }, index) => (
            <tr key={key} className={clsx('relative h-9 border-b text-soft', open && 'hover:bg-hover')}>
              <th scope="row" className="px-2 text-left font-normal normal-nums">
                <button
                  type="button"
                  title={tab === 'session' ? name : t('usage.only', { name })}
                  aria-disabled={!open}
                  tabIndex={index === Math.min(stop, rows.length - 1) ? 0 : -1}
                  onClick={open}
                  onFocus={() => setStop(index)}
                  onKeyDown={(event) => onKeyDown(event, index)}
                  className="flex w-full items-center gap-2 outline-none after:absolute after:inset-0 after:rounded-md after:-outline-offset-1 after:outline-accent focus-visible:after:outline-2"
                >
                  {agent && <AgentMark agent={agent} />}
                  <span className={clsx('truncate', open && 'text-ink')}>{name}</span>
                  <span className="min-w-0 flex-1 truncate text-left text-xs text-faint">{aside}</span>
                </button>
              </th>
              <td className="px-2 @max-xl:hidden">
                <Share value={measured(tally, measure)} largest={largest} whole={measured(total, measure)} />
              </td>
              {columns.map((column) => (
                <td key={column} className={clsx(cell(column), column === measure && 'font-medium text-ink')}>
                  <Figure tally={tally} column={column} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {all.length > limit && (
        <Button variant="ghost" className="mt-1" onClick={() => setLimit(Infinity)}>
          {t('usage.more', { count: all.length })}
        </Button>
      )}
      {tab === 'session' && sessionCount > all.length && (
        <p className="mt-2 px-2 text-sm text-faint">{t('usage.largest', { count: all.length, total: sessionCount })}</p>
      )}
    </>
  )
}

function Share({ value, largest, whole }: { value: number; largest: number; whole: number }) {
  return (
    <span className="flex items-center gap-2 text-xs text-faint">
      <span aria-hidden className="h-1 flex-1 rounded-full bg-selected">
        <span className="block h-full rounded-full bg-accent/80" style={{ width: `${(100 * value) / largest}%` }} />
      </span>
      <span className="w-8 text-right">{percentOf(value / (whole || 1))}</span>
    </span>
  )
}

/** A cost that leaves some of the row's tokens out is only a lower bound. */
function Figure({ tally, column }: { tally: Tally; column: Shown['measure'] }) {
  const value = measured(tally, column)
  if (column !== 'cost') return figure(value, column)
  return tally.cost === undefined ? '–' : `${tally.unpriced > 0 ? '≥ ' : ''}${figure(value, column)}`
}
