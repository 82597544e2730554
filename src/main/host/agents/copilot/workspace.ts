/** `workspace.yaml`, which lies beside a log and has the session's folder, branch and name. */
import { readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fields, string } from '../logs/json'

export interface Workspace {
  cwd?: string
  branch?: string
  name?: string
}

export async function readWorkspace(logPath: string): Promise<Workspace> {
  try {
    const text = readFileSync(join(dirname(logPath), 'workspace.yaml'), 'utf8')
    const [cwd, branch, name, summary] = await Promise.all(
      ['cwd', 'branch', 'name', 'summary'].map((key) => valueIn(text, key)),
    )
    return { cwd, branch, name: name || summary }
  } catch {
    // Older sessions have none.
    return {}
  }
}

/** Parsing each file whole would take longer than all the rest of listing, and most values are one plain line. */
async function valueIn(text: string, key: string): Promise<string | undefined> {
  const [entry, value = '', more] = new RegExp(`^${key}: (.*)((?:\\r?\\n(?: .*|$))*)`, 'm').exec(text) ?? []
  if (entry === undefined) return undefined
  if (!more?.trim() && !/^(['"|>]|null$)/.test(value)) return value.trim()
  return string(fields((await import('yaml')).parse(entry))[key])
}
