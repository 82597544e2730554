/** An agent's settings as text in a form, and back. */

export function variablesText(env: Record<string, string>): string {
  return Object.entries(env)
    .map(([name, value]) => `${name}=${/^["'\s]|\s$/.test(value) ? `"${value}"` : value}`)
    .join('\n')
}

/** One `NAME=value` a line, as pasted from a shell profile or a `.env` file. */
export function parseVariables(text: string): { env: Record<string, string> } | { badLine: string } {
  const env: Record<string, string> = {}
  for (const line of text.split('\n').map((raw) => raw.trim())) {
    if (line === '' || line.startsWith('#')) continue
    const [, name, value = ''] = /^(?:export\s+)?([a-z_]\w*)\s*=\s*(.*)$/i.exec(line) ?? []
    if (!name) return { badLine: line }
    env[name] = value.replace(/^(["'])(.*)\1$/, '$2')
  }
  return { env }
}

/** An id for links and marks, made from a name in any script. */
export function freeId(name: string, taken: string[]): string {
  const stem =
    name
      .slice(0, 40)
      .toLowerCase()
      .match(/[a-z\d]+/g)
      ?.join('-') ?? 'agent'
  let id = stem
  for (let count = 2; taken.includes(id); count++) id = `${stem}-${count}`
  return id
}
