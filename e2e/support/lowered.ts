import { onTestFinished } from 'vitest'

/** Lowers some of a table's limits, until the test ends. */
export function lower(limits, lowered): void {
  const usual = { ...limits }
  Object.assign(limits, lowered)
  onTestFinished(() => void Object.assign(limits, usual))
}
