import { Info } from 'lucide-react'
import { call } from '../app/ipc'
import { agentName, say } from '../app/preferences'
import { useSessions } from '../app/sessions'
import { ProblemNote } from '../ui/problem-note'

/** Why an agent's sessions may be missing: a line each, until opened. */
export function Hints() {
  // Another machine's is under `agent@machine`.
  const hints = Object.entries(useSessions((sessions) => sessions.hints)).map(([key, problem]) => ({
    key,
    agent: key.replace(/@.*/, ''),
    problem,
  }))
  if (hints.length === 0) return null
  return (
    <div className="max-h-[45%] shrink-0 overflow-y-auto border-t p-1.5 text-sm">
      {hints.map(({ key, agent, problem }) => (
        <details key={key} className="group">
          <summary className="flex items-center gap-1.5 rounded-md px-2 py-1 text-xs text-faint hover:bg-hover">
            <Info aria-hidden size={12} className="shrink-0" />
            <span className="shrink-0 font-medium">
              {[agentName(agent), problem.machine].filter(Boolean).join(' · ')}
            </span>
            <span className="truncate group-open:hidden">{say(problem)}</span>
          </summary>
          <ProblemNote tone="quiet" problem={problem} agent={agent} retry={() => call('sessions.refresh')} />
        </details>
      ))}
    </div>
  )
}
