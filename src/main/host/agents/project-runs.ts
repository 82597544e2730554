/** Words what a folder's settings would run or allow, for the question whether to trust it. */
import { type Fields, fields, records, string, strings } from './logs/json'

/** Both agents write hooks in the same way. */
export function hookCommands(hooks: unknown): string[] {
  return Object.values(fields(hooks))
    .flatMap(records)
    .flatMap((group) => records(group.hooks))
    .map(commandOf)
}

/** The command line of a hook or an MCP server, or else its address, or else all that is said of it. */
export function commandOf(entry: Fields): string {
  const { command, args, env, url, headersHelper, http_headers_helper } = entry
  const variables = Object.entries(fields(env)).map(([name, value]) => `${name}=${String(value)}`)
  const words = [
    ...variables,
    ...strings([command]),
    ...strings(args),
    ...strings([url, headersHelper, http_headers_helper]),
  ]
  return words.join(' ') || JSON.stringify(entry)
}

/** Those of the settings that are set, each as `name = value`. */
export function settingsShown(settings: Fields, names: readonly string[]): string[] {
  return names.flatMap((name) => {
    const value = name.split('.').reduce<unknown>((table, key) => fields(table)[key], settings)
    return value === undefined ? [] : `${name} = ${string(value) ?? JSON.stringify(value)}`
  })
}
