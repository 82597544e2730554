/**
 * When a day begins for the user, in epoch milliseconds, or a day so many `later`. It is named by its date, or as `7d` for
 * the first of the last seven days, today included. Undefined for anything else.
 */
export function startOfDay(name: string, later = 0, now = Date.now()): number | undefined {
  const [, count] = /^([1-9]\d{0,4})d$/.exec(name) ?? []
  const day = new Date(count ? now : `${name}T00:00`)
  // A date such as 30 February would roll over into the next month.
  if (!count && !(/^\d{4}-\d\d-\d\d$/.test(name) && day.getDate() === Number(name.slice(-2)))) return undefined
  day.setDate(day.getDate() + later + 1 - Number(count ?? 1))
  return day.setHours(0, 0, 0, 0)
}
