/**
 * Which files Codex's instructions came from. Its log holds one text and no paths: the user's own file, a marker, then
 * one file from each folder between the project's root and the session's, parted by blank lines.
 * So the text is traced to the files that Codex would read now, and what cannot be traced to one file stays unnamed.
 */
import { existsSync } from 'node:fs'
import { stat } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import type { InstructionFile } from '../../../../shared/inspector/facts'
import { known } from '../../../../shared/rows'
import type { Environment } from '../../environment'
import { plain, readInstructionFile } from '../context/disk'
import { agentHome } from '../logs/files'
import { type Fields, records, strings } from '../logs/json'

interface Candidate {
  path: string
  text: string
  target?: string
  /** Only its text can show that it was sent. */
  doubtful?: boolean
}

type Traced = InstructionFile & Pick<Candidate, 'doubtful'>

export interface SentInstructions {
  text: string
  /** Absent when there was only the user's own file. */
  directory?: string
  /** Older versions name the directory even then. */
  mayBeUsers?: boolean
  at?: number
}

const gap = '\n\n'
const projectMarker = '\n\n--- project-doc ---\n\n'
/** The default of `project_doc_max_bytes`, less a margin for blank space and a character cut in two. */
const nearlyFullBytes = 32 * 1024 - 1024

const wrappers = [
  /^# AGENTS\.md instructions(?: for (?<directory>.+))?\n\n<INSTRUCTIONS>\n(?<text>[^]*)\n<\/INSTRUCTIONS>\s*$/,
  /^<user_instructions>\n\n(?<text>[^]*)\n\n<\/user_instructions>\s*$/,
]
/** Some versions add sections of their own after the files. */
const ownSections =
  /(?:^|\n\n)## (?:Skills\n(?:A skill is a set|These skills are discovered)|JavaScript REPL \(Node\)\n|Plugins\nA plugin is a)/

/** Undefined for a message that does not send them. */
export function instructionsIn(message: Fields, at: number | undefined): SentInstructions | undefined {
  const parts = strings(records(message.content).map(({ text }) => text))
  const sent = parts.flatMap((part) => wrappers.map((wrapper) => wrapper.exec(part)?.groups)).find(Boolean)
  return sent && { text: sent.text?.split(ownSections)[0] ?? '', directory: sent.directory, at, mayBeUsers: true }
}

export async function traceInstructions(sent: SentInstructions, environment: Environment): Promise<InstructionFile[]> {
  const { text, directory } = sent
  const home = [agentHome(environment, 'CODEX_HOME', '.codex')]
  const folders = directory === undefined ? [] : foldersDownTo(directory)
  const candidatesIn = async (among: string[]) =>
    (await Promise.all(among.map((folder) => candidateIn(folder, sent)))).flat()
  const [own, projects] = await Promise.all([candidatesIn(home), candidatesIn(folders)])
  const isUsers = sent.mayBeUsers && own.some((file) => projects.length === 0 || plain(file.text) === plain(text))
  const marker = text.indexOf(projectMarker)
  const [user, project] =
    directory === undefined || (marker < 0 && isUsers)
      ? [text, '']
      : marker < 0
        ? ['', text]
        : [text.slice(0, marker), text.slice(marker + projectMarker.length)]
  const files = [...trace(user, own, home), ...trace(project, projects, folders)]
  return files.map(({ doubtful: _, ...file }) =>
    known({ ...file, inferred: file.path === undefined ? undefined : true }),
  )
}

/** Takes the files that still match off both ends of the text. What is left has changed, or is gone. */
function trace(whole: string, found: Candidate[], folders: string[]): Traced[] {
  const candidates = [...found]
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
  const unchanged = (file: Candidate): Traced => ({ ...file, text: plain(file.text), disk: 'unchanged' })
  const full = Buffer.byteLength(whole) >= nearlyFullBytes
  const left = plain(rest) ? [remainder(plain(rest), candidates, folders, full)] : []
  return [...first.map(unchanged), ...left, ...last.map(unchanged)]
}

function remainder(text: string, candidates: Candidate[], folders: string[], full: boolean): Traced {
  const same = candidates.find((candidate) => plain(candidate.text) === text)
  if (same) return { ...same, text, disk: 'unchanged' }
  const [file, other] = candidates
  if (full && file && plain(file.text).startsWith(text.replace(/\uFFFD$/, ''))) {
    return { ...file, text, disk: 'unchanged', truncated: true }
  }
  if (file?.doubtful) return { text, disk: 'changed' }
  if (file && !other) return { ...file, text, disk: 'changed' }
  const [folder, further] = folders
  if (folder !== undefined && !further) return { path: join(folder, 'AGENTS.md'), text, disk: 'missing' }
  return { text, disk: 'changed' }
}

/** An override wins, but not one that was made after the text was sent. */
async function candidateIn(folder: string, { text, at }: SentInstructions): Promise<Candidate[]> {
  const [override, usual] = await Promise.all(
    ['AGENTS.override.md', 'AGENTS.md'].map((name) => read(join(folder, name))),
  )
  if (!override) return usual ? [usual] : []
  const wasSent = (file: Candidate) => unmarked(text).includes(plain(file.text))
  const made = await stat(override.path).then(
    ({ birthtimeMs, mtimeMs }) => birthtimeMs || mtimeMs,
    () => Infinity,
  )
  const isOlder = at !== undefined && made <= at
  if (usual && wasSent(usual) && !(wasSent(override) && (isOlder || plain(override.text) !== plain(usual.text))))
    return [usual]
  // Saving a file can make it anew, so a younger override may still be the one that was sent.
  return [isOlder || wasSent(override) ? override : { ...override, doubtful: true }]
}

async function read(path: string): Promise<Candidate | undefined> {
  const file = await readInstructionFile(path)
  return typeof file !== 'string' && plain(file.text) ? { ...file, path, text: unmarked(file.text) } : undefined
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
