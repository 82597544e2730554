/** Starts Rejoin in the tray, without showing its window. */
export const hiddenFlag = '--hidden'

/**
 * The link or id among a launch's arguments. Chromium adds switches and reorders them, but keeps the rest in order.
 * `namesApp` is true when a bare Electron was given the app's folder as its first argument.
 */
export function linkArgument(argv: string[], namesApp: boolean | undefined): string | undefined {
  const words = argv.slice(1).filter((word) => !word.startsWith('-'))
  return words.find((word) => /^rejoin:/i.test(word)) ?? words[namesApp ? 1 : 0]
}
