/**
 * Moves a folder's sessions, one at a time, with all their locks held.
 *
 * A header and its bucket cannot change in one step, and a store in which they disagree breaks dsh's whole listing.
 * So a session is taken out of the store, has its log swapped there, and is put back in its new bucket. Each of those
 * is one rename. Cut short anywhere, the session is whole and its header says where it belongs, which is all that the
 * next run needs. The old log lives on as the backup, by a hard link, so nothing that was written to it is ever lost.
 */
import * as fs from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { hasChanges, type Move, type RepairPlan } from '../../../../../shared/doctor'
import { Failure, messageOf } from '../../../../../shared/problem'
import { replaceFile } from '../../../../storage/replace-file'
import { fields } from '../../logs/json'
import { sessionDirectory } from '../paths'
import { Locks, runningDsh } from './locks'
import { type Places, realPath } from './places'
import { type Plan, planRepair, type Step } from './plan'
import { catchUp, copyLog, writing } from './rewrite'
import { defectOf, inspect, isInPlace } from './survey'
import { movedWorkspaces } from './workspaces'

export async function repair(
  places: Places,
  move: Move,
  titleOf?: (id: string) => Promise<string | undefined>,
): Promise<RepairPlan> {
  const plan = planRepair(places, move)
  const { summary, steps } = plan
  const [obstacle] = summary.obstacles
  if (obstacle) throw new Failure(obstacle)
  if (!hasChanges(summary)) return summary
  try {
    using locks = new Locks()
    const held = keepDshAway(plan, locks)
    if (held !== undefined) {
      const title = (await titleOf?.(held).catch(() => undefined)) ?? held
      throw new Failure({ key: 'doctor.repair.held', values: { title, agent: 'dsh' }, remedies: ['retry'] })
    }
    for (const folder of [places.staging, places.copies, places.backups]) makeFolder(folder)
    const backup = fs.mkdtempSync(join(places.backups, `${new Date().toJSON().slice(0, 19).replaceAll(':', '')}-`))
    await save(places.journal, JSON.stringify({ from: summary.from, to: summary.to }))
    for (const step of steps) moveSession(places, step, backup)
    await moveWorkspaces(places, summary, backup)
    verify(places, plan, backup)
    fs.rmSync(places.copies, { recursive: true })
    fs.rmSync(places.journal)
    return { ...summary, backup }
  } catch (error) {
    if (error instanceof Failure) throw error
    const { code } = fields(error)
    const cause =
      code === 'ENOSPC' || code === 'EDQUOT' ? 'diskFull' : code === 'EACCES' || code === 'EPERM' ? 'denied' : 'stopped'
    throw new Failure({ key: `dsh.repair.${cause}`, detail: messageOf(error), remedies: ['retry'] }, { cause: error })
  }
}

/** Gives the id of a session that dsh has open, if there is one. */
function keepDshAway({ steps, summary }: Plan, locks: Locks): string | undefined {
  let unlocked = false
  for (const { session, destination } of steps) {
    const directories = isLeftover(destination, session.directory) ? [destination] : []
    for (const directory of [session.directory, ...directories]) {
      const outcome = locks.take(directory)
      if (outcome === 'held') {
        return session.header.id
      }
      unlocked ||= outcome === 'unavailable'
    }
  }
  if (!unlocked && summary.files.length === 0) return undefined
  // The list of workspaces has no lock, and dsh's own interface would write its copy over it. ACP does not use it.
  const running = runningDsh().filter((command) => unlocked || !/--profile[ =]acp\b/.test(command))
  if (running.length === 0) return undefined
  throw new Failure({ key: 'dsh.repair.running', detail: running.join('\n'), remedies: ['retry'] })
}

/** A folder without a log in the session's new place, as a resume that failed leaves one. */
function isLeftover(destination: string, directory: string): boolean {
  return fs.existsSync(destination) && realPath(destination) !== realPath(directory)
}

function moveSession(places: Places, { session, cwd, destination }: Step, backup: string): void {
  const segment = basename(destination)
  const [staged, copy] = [join(places.staging, segment), join(places.copies, segment)]
  const kept = join(backup, 'sessions', segment)
  const rewrites = cwd !== session.header.cwd
  // All that needs room on the disk comes first, while the session is still in its place.
  makeFolder(kept)
  makeFolder(dirname(destination))
  if (rewrites) copyLog(session.path, copy, cwd)
  if (isLeftover(destination, session.directory)) {
    if (inspect(destination, [])) throw raced(backup)
    rename(destination, join(kept, 'leftover'))
  }

  const [log, original] = [join(staged, session.name.name), join(kept, session.name.name)]
  rename(session.directory, staged)
  try {
    if (inspect(staged, [])?.path !== log) throw raced(backup)
    if (rewrites) {
      if (!catchUp(log, copy)) copyLog(log, copy, cwd)
      fs.linkSync(log, original)
      flush(kept)
      rename(copy, log)
    }
  } catch (error) {
    rename(staged, session.directory)
    throw error
  }
  // A writer that ignores the lock may still have the old file open.
  if (rewrites && !catchUp(original, log)) throw raced(backup)
  rename(staged, destination)
  const bucket = dirname(session.directory)
  if (bucket !== places.staging && fs.readdirSync(bucket).length === 0) fs.rmdirSync(bucket)
}

async function moveWorkspaces(places: Places, move: Move, backup: string): Promise<void> {
  const text = movedWorkspaces(places.workspaces, move, [])
  if (text === undefined) return
  const original = fs.readFileSync(places.workspaces)
  writing(join(backup, basename(places.workspaces)), 'w', (descriptor) => fs.writeFileSync(descriptor, original))
  await save(realPath(places.workspaces), text)
}

/** Success is dsh's own rule holding for what is on the disk now, and not that the steps have run. */
function verify(places: Places, { steps, summary }: Plan, backup: string): void {
  for (const { session, cwd } of steps) {
    const moved = inspect(sessionDirectory(places.root, { id: session.header.id, cwd }), [])
    const original = join(backup, 'sessions', basename(moved?.directory ?? ''), session.name.name)
    const sound = moved?.header?.cwd === cwd && isInPlace(places.root, moved) && !defectOf(moved)
    if (!sound || (cwd !== session.header.cwd && !catchUp(original, moved.path))) throw raced(backup)
  }
  if (hasChanges(planRepair(places, summary).summary)) throw raced(backup)
}

function raced(backup: string): Failure {
  return new Failure({ key: 'dsh.repair.raced', values: { backup }, remedies: ['retry'] })
}

function makeFolder(path: string): void {
  fs.mkdirSync(path, { recursive: true, mode: 0o700 })
}

async function save(path: string, text: string): Promise<void> {
  await replaceFile(path, text, { temporary: `${path}.rejoin.tmp` })
  flush(dirname(path))
}

/** Each rename is on the disk before the next, so that a power cut cannot reorder them. */
function rename(from: string, to: string): void {
  fs.renameSync(from, to)
  flush(dirname(to))
}

function flush(folder: string): void {
  // Windows cannot open a folder, and journals renames in order by itself.
  if (process.platform !== 'win32') writing(folder, 'r', () => {})
}
