/** Tells a command line that is meant for a subcommand from one that opens the app. Runs on Node 20. */
const commands = ['list', 'show', 'search', 'usage', 'doctor', 'repair', 'help']
/** These mean nothing to the app, even with no subcommand. */
const options = ['--help', '-h', '--version', '--json', '--machine']
/** What other programs call them. */
const habits = new Map([
  ['ls', 'list'],
  ['find', 'search'],
  ['grep', 'search'],
  ['-v', '--version'],
  ['-V', '--version'],
])

/** A near miss counts, so that it gets a hint. No id or link is near a subcommand. */
export function asksForSubcommand(args) {
  const words = args[0]?.startsWith('-') ? args : args.slice(0, 1)
  return words.some((word) => nearestSubcommand(word.split('=')[0]))
}

/** The subcommand or option that differs from the word in about a third of its letters at most. */
export function nearestSubcommand(word) {
  const bare = (text) => text.replace(/^-+/, '').toLowerCase()
  if (habits.has(word)) return habits.get(word)
  if (!/^-*[a-z]{1,12}$/i.test(word)) return undefined
  return [...commands, ...options]
    .map((name) => ({ name, edits: editsBetween(bare(word), bare(name)) }))
    .filter(({ name, edits }) => edits <= Math.round(bare(name).length / 3))
    .sort((a, b) => a.edits - b.edits)[0]?.name
}

/** Letters added, dropped, changed, or swapped with their neighbour. */
function editsBetween(a, b) {
  const rows = [Array.from({ length: b.length + 1 }, (_, j) => j)]
  for (let i = 1; i <= a.length; i++) {
    rows[i] = [i]
    for (let j = 1; j <= b.length; j++) {
      const changed = rows[i - 1][j - 1] + (a[i - 1] === b[j - 1] ? 0 : 1)
      const isSwap = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1]
      rows[i][j] = Math.min(changed, rows[i - 1][j] + 1, rows[i][j - 1] + 1, isSwap ? rows[i - 2][j - 2] + 1 : Infinity)
    }
  }
  return rows[a.length][b.length]
}
