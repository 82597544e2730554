import type { LogStore } from './logs/store'

export type { LogFile } from './logs/store'
export type { Holder, StoredSummary as LogSummary } from './source'
export type SessionStore = Omit<LogStore, 'itemsAt'> & Partial<LogStore> & { agent: string }
