export function asksForSubcommand(args: string[]): boolean
export function nearestSubcommand(word: string): string | undefined
