import { Info } from 'lucide-react'
import { call } from '../app/ipc'
import { agentName, say } from '../app/preferences'
import { useSessions } from '../app/sessions'
import { ProblemNote } from '../ui/problem-note'

/** Why an agent's sessions may be missing: a line each, until opened. */
export function Hints() {
  const hints = Object.entries(useSessions((sessions) => sessions.hints))
  if (hints.length === 0) return null
  return (
    <div className="max-h-[45%] shrink-0 overflow-y-auto border-t p-1.5 text-sm">
      {hints.map(([agent, problem]) => (
        <details key={agent} className="group">
          <summary className="flex items-center gap-1.5 rounded-md px-2 py-1 text-xs text-faint hover:bg-hover">
            <Info aria-hidden size={12} className="shrink-0" />
            <span className="shrink-0 font-medium">{agentName(agent)}</span>
            <span className="truncate group-open:hidden">{say(problem)}</span>
          </summary>
          <ProblemNote tone="quiet" problem={problem} agent={agent} retry={() => call('sessions.refresh')} />
        </details>
      ))}
    </div>
  )
}
