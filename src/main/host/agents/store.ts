export type { LogFile } from './logs/store'
export type { Holder, StoredSummary as LogSummary } from './source'
