/**
 * What a move takes. Sessions are chosen by their headers, wherever they lie: in the right bucket, in one that was
 * renamed by hand, or in the staging folder of a repair that was cut short. So the same plan also finishes a repair.
 */
import { statSync } from 'node:fs'
import { dirname, relative } from 'node:path'
import type { Move, RepairPlan } from '../../../../../shared/doctor'
import { Failure, type Problem } from '../../../../../shared/problem'
import { foldersIn } from '../layout'
import type { Header } from '../log'
import { bucketName, currentGeneration, sessionDirectory } from '../paths'
import { duplicatesAmong } from './check'
import { isWindowsPath, movedFolder, namesWithin, rulesOf } from './folders'
import { type Places, realPath } from './places'
import { defectOf, inspect, isInPlace, type Stored, survey } from './survey'
import { movedWorkspaces } from './workspaces'

export interface Step {
  session: Stored & { header: Header }
  /** What the header has to name. */
  cwd: string
  destination: string
}

export interface Plan {
  summary: RepairPlan
  steps: Step[]
}

export function planRepair(places: Places, asked: Move): Plan {
  const move = checked(asked)
  const unread: Problem[] = []
  // Staged sessions come first, so that a run that is cut short again leaves no more of them.
  const sessions = survey([places.staging, ...foldersIn(places.root, unread)], unread)
  const steps = sessions.flatMap((session) => stepFor(places, move, session) ?? [])
  const duplicates = duplicatesAmong(sessions)
  const obstacles = steps.flatMap((step) => duplicates.get(step.session.header.id) ?? obstacleTo(move, step) ?? [])

  const damaged = sessions.flatMap((session) => (session.header ? [] : (defectOf(session) ?? [])))
  const skipped = [...unread, ...damaged].filter(({ values }) => mayConcern(places.root, move, String(values?.path)))
  const summary: RepairPlan = {
    agent: 'dsh',
    ...move,
    sessions: steps.map(({ session: { header }, cwd }) => ({ id: header.id, from: header.cwd ?? '', to: cwd })),
    files: movedWorkspaces(places.workspaces, move, skipped) === undefined ? [] : [places.workspaces],
    backup: places.backups,
    skipped,
    obstacles: [...new Set(obstacles)],
  }
  return { summary, steps }
}

function checked(asked: Move): Move {
  const [from = '', to = ''] = [asked.from, asked.to].map((folder) => rulesOf(folder).resolve(folder))
  // A Windows store can be mended from another system, where its folders cannot be seen.
  const foreign = isWindowsPath(from) && isWindowsPath(to) && process.platform !== 'win32'
  if (foreign || statSync(to, { throwIfNoEntry: false })?.isDirectory()) return { from, to }
  throw new Failure({ key: 'doctor.repair.noFolder', values: { folder: to } })
}

function stepFor({ root, staging }: Places, move: Move, session: Stored): Step | undefined {
  const { header, directory } = session
  if (header?.cwd === undefined) return undefined
  const moved = movedFolder(move, header.cwd)
  const strayed = () =>
    dirname(directory) === staging || (namesWithin(move.to, header.cwd ?? '') && !isInPlace(root, session))
  if (!moved && !strayed()) return undefined
  const cwd = moved ?? header.cwd
  return { session: { ...session, header }, cwd, destination: sessionDirectory(root, { id: header.id, cwd }) }
}

function obstacleTo(move: Move, { session, cwd, destination }: Step): Problem | undefined {
  const { name, path, directory, header } = session
  if (name.generation > currentGeneration) {
    return { key: 'dsh.newerLog', values: { generation: name.generation }, detail: path }
  }
  // A second run could not tell such a session from one that has yet to move.
  if (cwd !== header.cwd && movedFolder(move, cwd))
    return { key: 'dsh.repair.nested', values: { folder: header.cwd ?? '' } }
  const unread: Problem[] = []
  const taken = realPath(destination) !== realPath(directory) && inspect(destination, unread)
  return taken ? { key: 'dsh.repair.taken', values: { path: destination } } : (unread[0] ?? defectOf(session))
}

/** Without a header, only the bucket's name suggests whose session it is. */
function mayConcern(root: string, { from, to }: Move, path: string): boolean {
  const below = relative(root, path)
  const stems = [from, to].map((folder) => bucketName(folder).slice(0, -1))
  return below === '' || below.startsWith('..') || stems.some((stem) => below.startsWith(stem))
}
