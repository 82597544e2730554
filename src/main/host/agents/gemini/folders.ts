/** Which folder a project's sessions ran in. A log has only the SHA-256 of its path. */
import { hash } from 'node:crypto'
import { readFileSync, realpathSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { readFields } from '../logs/files'
import { fields } from '../logs/json'
import { isHashed } from './layout'

const absolutePath = /(?<=["\s])(?:\/|[A-Za-z]:\\\\)(?:[^"\\\n]|\\\\){1,500}/g
const mostGuesses = 200

export class Folders {
  readonly #known = new Map<string, string>()

  /** `text` is from one of the project's logs. */
  of(project: string, text: () => string): string | undefined {
    const folder = this.#known.get(project) ?? withCase(recorded(project)) ?? guessed(project, text)
    if (folder) this.#known.set(project, folder)
    return folder
  }
}

function recorded(project: string): string | undefined {
  try {
    return readFileSync(join(project, '.project_root'), 'utf8').trim() || undefined
  } catch {
    const home = dirname(dirname(project))
    const names = fields(readFields(join(home, 'projects.json')).projects)
    const folders = [...Object.keys(names), ...Object.keys(readFields(join(home, 'trustedFolders.json')))]
    return folders.find((folder) => names[folder] === basename(project) || isFolderOf(project, folder))
  }
}

/** On Windows it is recorded in lower case, which would make it another project than the other agents'. */
function withCase(folder: string | undefined): string | undefined {
  if (!folder || process.platform !== 'win32') return folder
  try {
    const real = realpathSync.native(folder)
    // Where a link leads is another project to Gemini CLI.
    return real.toLowerCase() === folder ? real : folder
  } catch {
    return folder
  }
}

/** Older versions record no folder, but their tools take whole paths. The hash tells whether a guess is right. */
function guessed(project: string, text: () => string): string | undefined {
  if (!isHashed(project)) return undefined
  const paths = new Set(
    text()
      .matchAll(absolutePath)
      .map(([path]) => path.replaceAll('\\\\', '\\')),
  )
  return paths
    .values()
    .take(mostGuesses)
    .flatMap((path) => path.matchAll(/[\\/\s]|$/g).map(({ index }) => path.slice(0, index)))
    .find((folder) => isFolderOf(project, folder))
}

function isFolderOf(project: string, folder: string): boolean {
  return hash('sha256', folder) === basename(project)
}
