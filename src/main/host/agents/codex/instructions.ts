/**
 * Which files Codex's instructions came from. Its log holds one text and no paths: the user's own file, a marker, then
 * one file from each folder between the project's root and the session's, parted by blank lines.
 * So the text is traced to the files that Codex would read now, and what cannot be traced to one file stays unnamed.
 */
import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { InstructionFile } from '../../../../shared/inspector/facts'
import { known } from '../../../../shared/rows'
import type { Environment } from '../../environment'
import { plain, readInstructionFile } from '../../inspector/disk'
import { agentHome } from '../logs/files'

interface Candidate {
  path: string
  text: string
  target?: string
}

const gap = '\n\n'
const projectMarker = '\n\n--- project-doc ---\n\n'
/** The default of `project_doc_max_bytes`, less a margin for blank space and a character cut in two. */
const nearlyFullBytes = 32 * 1024 - 1024

/** `directory` is absent when there was only the user's own file. */
export async function traceInstructions(
  text: string,
  directory: string | undefined,
  environment: Environment,
): Promise<InstructionFile[]> {
  const marker = text.indexOf(projectMarker)
  const [user, project] =
    directory === undefined
      ? [text, '']
      : marker < 0
        ? ['', text]
        : [text.slice(0, marker), text.slice(marker + projectMarker.length)]
  const files = [
    ...(await trace(user, [agentHome(environment, 'CODEX_HOME', '.codex')])),
    ...(directory === undefined ? [] : await trace(project, foldersDownTo(directory))),
  ]
  return files.map((file) => known({ ...file, inferred: file.path === undefined ? undefined : true }))
}

/** Takes the files that still match off both ends of the text. What is left has changed, or is gone. */
async function trace(whole: string, folders: string[]): Promise<InstructionFile[]> {
  const candidates = (await Promise.all(folders.map(candidateIn))).flat()
  const [first, last]: [Candidate[], Candidate[]] = [[], []]
  let rest = unmarked(whole)
  // No file comes before the first folder's or after the last one's, so there a partial match means a change.
  const takes = (file: Candidate, touches: boolean, outermost?: string) =>
    plain(rest) === plain(file.text) || (touches && dirname(file.path) !== outermost)
  for (let file; (file = candidates[0]) && takes(file, rest.startsWith(file.text + gap), folders.at(-1));) {
    rest = plain(rest) === plain(file.text) ? '' : rest.slice((file.text + gap).length)
    first.push(...candidates.splice(0, 1))
  }
  for (let file; (file = candidates.at(-1)) && takes(file, rest.endsWith(gap + file.text), folders[0]);) {
    rest = plain(rest) === plain(file.text) ? '' : rest.slice(0, -(gap + file.text).length)
    last.unshift(...candidates.splice(-1))
  }
  const unchanged = (file: Candidate): InstructionFile => ({ ...file, text: plain(file.text), disk: 'unchanged' })
  const full = Buffer.byteLength(whole) >= nearlyFullBytes
  const left = plain(rest) ? [remainder(plain(rest), candidates, folders, full)] : []
  return [...first.map(unchanged), ...left, ...last.map(unchanged)]
}

function remainder(text: string, candidates: Candidate[], folders: string[], full: boolean): InstructionFile {
  const [file, other] = candidates
  if (full && file && plain(file.text).startsWith(text.replace(/\uFFFD$/, ''))) {
    return { ...file, text, disk: 'unchanged', truncated: true }
  }
  if (file && !other) return { ...file, text, disk: 'changed' }
  const [folder, further] = folders
  if (folder !== undefined && !further) return { path: join(folder, 'AGENTS.md'), text, disk: 'missing' }
  return { text, disk: 'changed' }
}

async function candidateIn(folder: string): Promise<Candidate[]> {
  for (const name of ['AGENTS.override.md', 'AGENTS.md']) {
    const path = join(folder, name)
    const file = await readInstructionFile(path)
    if (typeof file !== 'string' && plain(file.text)) return [{ ...file, path, text: unmarked(file.text) }]
  }
  return []
}

/** A file's last line break is kept: it is what tells the end of a file from the end of a paragraph. */
function unmarked(text: string): string {
  return text.replaceAll('\uFEFF', '').replaceAll('\r\n', '\n')
}

/** From the nearest folder with a `.git`. Outside a repository, Codex looks in the session's folder alone. */
function foldersDownTo(directory: string): string[] {
  const folders = [directory]
  for (let folder = directory; !existsSync(join(folder, '.git')); folders.unshift(folder)) {
    if (dirname(folder) === folder) return [directory]
    folder = dirname(folder)
  }
  return folders
}
