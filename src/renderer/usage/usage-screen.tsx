export function UsageScreen() {
  return null
}
