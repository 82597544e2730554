/** Throws where there is no `electron` package, as in a packaged app and on another machine. */
export function findElectron(): { dist: string; program: string; version?: string; isFallback: boolean } | undefined
