import { findRow, rowsOf } from '../../shared/fold'
import type { Cost, Fold, ModelCall } from '../../shared/inspector/facts'
import { costFigures, costNotes } from '../../shared/inspector/wording'
import { type RowId, rowId } from '../../shared/rows'
import type { SessionSummary } from '../../shared/session'
import { t } from '../app/preferences'
import { jumpTo } from '../session/jump'
import { useView } from '../session/view'
import { compactNumber } from '../ui/format'
import { Chart } from './chart'
import { card, Note, Section } from './parts'

interface Props {
  session: SessionSummary
  calls: ModelCall[]
  cost: Cost
  folds: Fold[]
}

export function CostSection({ session, calls, cost, folds }: Props) {
  const jump = (call: ModelCall) => {
    const target = turnOf(call)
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
          <Chart calls={calls} folds={folds} onPick={jump} />
        </div>
      )}
      {costNotes(cost, t).map((note) => (
        <Note key={note}>{note}</Note>
      ))}
    </Section>
  )
}

/** The prompt that led to a call. One sent from here is on screen under a local id, so it is found from the reply. */
function turnOf({ prompt, row }: ModelCall): RowId | undefined {
  const { transcript } = useView.getState()
  if (!row || (prompt && findRow(transcript, prompt))) return prompt
  const rows = rowsOf(transcript)
  const reply = rows.findIndex((candidate) => rowId(candidate) === row)
  const loaded = rows.slice(0, reply + 1).findLast(({ type, parent }) => type === 'user' && parent === undefined)
  return loaded ? rowId(loaded) : (prompt ?? row)
}
