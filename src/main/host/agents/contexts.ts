import type { ContextSource } from './context'

/** By agent. The readers are loaded where they run, so that the main thread can consult this list. */
export const contextSources = new Map<string, ContextSource>([
  ['claude', { load: () => import('./claude/context') }],
  ['codex', { load: () => import('./codex/context') }],
  ['dsh', { taskSigns: /^task(_begin$|_end$|_fold$|-marks:)/, load: () => import('./dsh/context') }],
])
