import type { SessionSummary } from '../../shared/session'

export function ContinueDialog(_props: { session: SessionSummary; onClose: () => void }) {
  return null
}
