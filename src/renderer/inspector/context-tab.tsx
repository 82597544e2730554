import type { SessionSummary } from '../../shared/session'
import { Comparison } from './comparison'
import { CostSection } from './cost'
import { useFacts, useNeed, watchAgain } from './facts'
import { CompactionsSection } from './compactions'
import { InjectedSection } from './injected'
import { InstructionsSection } from './instructions'
import { Reading, Trouble } from './parts'

export function ContextTab({ session }: { session: SessionSummary }) {
  useNeed('all')
  const { instructions, usualFiles = [], calls, cost, compactions, injected, problem } = useFacts()
  return (
    <div className="min-h-0 flex-1 overflow-y-auto [scrollbar-gutter:stable_both-edges]">
      <div className="column flex flex-col gap-7 py-6">
        {problem && <Trouble problem={problem} retry={watchAgain} />}
        {instructions && calls && cost && compactions && injected ? (
          <>
            <InstructionsSection instructions={instructions} cwd={session.cwd} />
            <Comparison session={session} instructions={instructions} usualFiles={usualFiles} />
            <CostSection session={session} calls={calls} cost={cost} compactions={compactions} />
            <CompactionsSection session={session} compactions={compactions} />
            <InjectedSection producers={injected} />
          </>
        ) : (
          !problem && <Reading />
        )}
      </div>
    </div>
  )
}
