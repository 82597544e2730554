import { CornerDownRight, FoldVertical } from 'lucide-react'
import { useState } from 'react'
import { hasTasks } from '../../shared/inspector/facts'
import { taskCounts } from '../../shared/inspector/wording'
import { t } from '../app/preferences'
import { useFacts, useNeed } from './facts'
import { Toggle } from './parts'

const deepestIndent = 8

/** The open tasks of the session in view, outermost first. Nothing when there are none. */
export function TaskDock() {
  useNeed('tasks')
  const tasks = useFacts((facts) => facts.tasks)
  const [expanded, setExpanded] = useState(true)
  if (!tasks || !hasTasks(tasks)) return null
  const { open, folding } = tasks
  return (
    <section
      aria-label={t('inspector.tasks.title')}
      className="shrink-0 overflow-hidden rounded-lg border bg-sunken text-sm"
    >
      <div className="flex hover:bg-hover">
        <Toggle open={expanded} onToggle={() => setExpanded(!expanded)}>
          <span className="shrink-0 font-medium">{t('inspector.tasks.title')}</span>
          <span className="flex-1 truncate text-soft">{!expanded && (open.at(-1) ?? folding.at(-1))}</span>
          <span className="truncate text-faint">{taskCounts(tasks, t)}</span>
        </Toggle>
      </div>
      {expanded && open.length + folding.length > 0 && (
        <ol tabIndex={0} className="max-h-40 overflow-y-auto pr-3 pb-2 pl-8 -outline-offset-2">
          {open.map((name, depth) => (
            <li
              key={depth}
              aria-current={depth === open.length - 1 ? 'step' : undefined}
              className="flex h-6 items-center gap-1.5 text-soft aria-[current]:font-medium aria-[current]:text-accent"
              style={{ paddingLeft: Math.min(Math.max(depth - 1, 0), deepestIndent) * 18 }}
            >
              {depth > 0 && <CornerDownRight aria-hidden size={12} className="shrink-0" />}
              <span className="truncate">{name}</span>
            </li>
          ))}
          {folding.map((name, index) => (
            <li key={`folding ${index}`} className="flex h-6 items-center gap-1.5 text-faint">
              <FoldVertical aria-hidden size={12} className="shrink-0" />
              <span className="truncate">{name}</span>
              <span className="shrink-0 italic">{t('inspector.tasks.stillFolding')}</span>
            </li>
          ))}
        </ol>
      )}
    </section>
  )
}
