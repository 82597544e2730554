import { projectKey, type SessionSummary } from './session'
import type { AllMarks } from './stored-marks'

/** A session's own mark wins over its folder's, and a pin keeps it from being hidden with its folder. */
export function isHidden(key: string, session: SessionSummary, { sessions, folders }: AllMarks): boolean {
  const own = sessions[key]
  return own?.hidden ?? (folders[projectKey(session)]?.hidden === true && !own?.pinned)
}
