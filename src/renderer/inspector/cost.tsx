import type { Cost, CompactionFacts, ModelCall } from '../../shared/inspector/facts'
import { costFigures, costNotes } from '../../shared/inspector/wording'
import type { SessionSummary } from '../../shared/session'
import { t } from '../app/preferences'
import { jumpTo } from '../session/jump'
import { useView } from '../session/view'
import { compactNumber } from '../ui/format'
import { Chart } from './chart'
import { card, Note, Section } from './parts'
import { turnOf } from './places'

interface Props {
  session: SessionSummary
  calls: ModelCall[]
  cost: Cost
  compactions: CompactionFacts[]
}

export function CostSection({ session, calls, cost, compactions }: Props) {
  const jump = (call: ModelCall) => {
    const target = turnOf(call, useView.getState().transcript)
    if (target) jumpTo(session, { rowId: target })
  }
  return (
    <Section title={t('inspector.cost.title')}>
      {calls.length === 0 ? (
        <Note>{t('inspector.cost.empty')}</Note>
      ) : (
        <div className={card}>
          <dl className="flex flex-wrap gap-x-9 gap-y-2 border-b px-4 py-3">
            {costFigures(cost, t).map(({ label, value, unit = '' }) => (
              <div key={label}>
                <dt className="text-xs text-faint">{label}</dt>
                <dd title={String(value)} className="text-xl font-medium tabular-nums">
                  {compactNumber(value) + unit}
                </dd>
              </div>
            ))}
          </dl>
          <Chart calls={calls} compactions={compactions} onPick={jump} />
        </div>
      )}
      {costNotes(cost, t).map((note) => (
        <Note key={note}>{note}</Note>
      ))}
    </Section>
  )
}
