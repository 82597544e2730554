import type { ContextSource } from './context'

/** By agent. The readers are loaded where they run, so that the main thread can consult this list. */
export const contextSources = new Map<string, ContextSource>([
  ['claude', { tasks: false, load: () => import('./claude/context') }],
  ['codex', { tasks: false, load: () => import('./codex/context') }],
  ['dsh', { tasks: true, load: () => import('./dsh/context') }],
])
