/** Finds what breaks dsh's listing or one of its logs. It changes nothing, and reads every frame. */
import { basename, join } from 'node:path'
import type { Finding } from '../../../../../shared/doctor'
import { type Problem, toProblem } from '../../../../../shared/problem'
import { entriesOf, readFields } from '../../logs/files'
import { fields, records, string } from '../../logs/json'
import { foldersIn } from '../layout'
import { Log, type LogRow, rowsIn } from '../log'
import { currentGeneration, sessionDirectory } from '../paths'
import type { Places } from './places'
import { defectOf, isInPlace, type Stored, survey } from './survey'
import { readWorkspaces } from './workspaces'

const finding = (level: Finding['level'], problem: Problem, repair?: Finding['repair']): Finding => ({
  agent: 'dsh',
  level,
  problem,
  repair,
})

export function checkStore(places: Places): Finding[] {
  const unread: Problem[] = []
  const buckets = foldersIn(places.root, unread)
  const sessions = survey(buckets, unread)
  const findings = [
    ...checkStaging(places, unread),
    ...buckets.flatMap(strayLogs),
    ...sessions.flatMap((session) => checkPlace(places.root, session)),
    ...checkDuplicates(sessions),
    ...checkEncodings(sessions),
    ...checkContents(sessions, unread),
    ...checkWorkspaces(places.workspaces, unread),
  ]
  // What vanished during the check is no finding.
  const denied = unread.filter(({ key }) => key !== 'logs.gone')
  return [...findings, ...denied.map((problem) => finding('unchecked', problem))]
}

function checkStaging({ staging, journal }: Places, unread: Problem[]): Finding[] {
  const count = survey([staging], unread).length
  const { from, to } = readFields(journal)
  const move = { from: string(from) ?? '', to: string(to) ?? '' }
  return count > 0 ? [finding('fault', { key: 'dsh.check.unfinished', values: { count, ...move } }, move)] : []
}

function strayLogs(bucket: string): Finding[] {
  return entriesOf(bucket)
    .filter((entry) => entry.isFile() && /\.jsonl(\.zstd)?$/.test(entry.name))
    .map(({ name }) => finding('fault', { key: 'dsh.check.stray', values: { path: join(bucket, name) } }))
}

function checkPlace(root: string, session: Stored): Finding[] {
  const { header, name, path, directory } = session
  if (name.generation > currentGeneration) {
    return [finding('warning', { key: 'dsh.newerLog', values: { generation: name.generation }, detail: path })]
  }
  const defect = defectOf(session)
  const findings = defect ? [finding('fault', defect)] : []
  if (!header || isInPlace(root, session)) return findings
  const expected = sessionDirectory(root, header)
  const values = { path: directory, expected, folder: header.cwd ?? '' }
  // A wrong bucket is what a renamed one leaves, and a repair mends that.
  const move = header.cwd && basename(expected) === basename(directory) ? { from: header.cwd } : undefined
  return [...findings, finding('fault', { key: `dsh.check.${move ? 'otherBucket' : 'misplaced'}`, values }, move)]
}

export function duplicatesAmong(sessions: Stored[]): Map<string, Problem> {
  const duplicates = new Map<string, Problem>()
  for (const [id, copies] of Map.groupBy(sessions, ({ header }) => header?.id)) {
    const detail = copies.map(({ directory }) => directory).join('\n')
    if (id !== undefined && copies.length > 1)
      duplicates.set(id, { key: 'dsh.check.duplicate', values: { id }, detail })
  }
  return duplicates
}

function checkDuplicates(sessions: Stored[]): Finding[] {
  return Array.from(duplicatesAmong(sessions).values(), (problem) => finding('fault', problem))
}

/** Whichever encoding dsh is set to, the other breaks its listing. The rarer one is taken to be the stranger. */
function checkEncodings(sessions: Stored[]): Finding[] {
  const { true: packed = [], false: plain = [] } = Object.groupBy(sessions, ({ name }) => `${name.packed}` as const)
  const strangers = plain.length <= packed.length ? plain : packed
  return strangers.map(({ path }) => finding('fault', { key: 'dsh.check.otherEncoding', values: { path } }))
}

function checkContents(sessions: Stored[], unread: Problem[]): Finding[] {
  const findings: Finding[] = []
  const retired = { current: new Map<string, number>(), older: new Map<string, number>() }
  for (const { path, name, header } of sessions) {
    if (!header || name.generation > currentGeneration) continue
    const counts = name.generation === currentGeneration ? retired.current : retired.older
    try {
      const { damaged, oversized, cutOff, producers } = readThrough(path)
      const tell = (level: Finding['level'], key: 'damaged' | 'oversized' | 'cutOff', count: number) => {
        const values = { path, count }
        if (count > 0) findings.push(finding(level, { key: `dsh.check.${key}`, values }))
      }
      tell('fault', 'damaged', damaged)
      tell('warning', 'oversized', oversized)
      tell('warning', 'cutOff', Number(cutOff))
      for (const producer of producers) counts.set(producer, (counts.get(producer) ?? 0) + 1)
    } catch (error) {
      unread.push(toProblem(error))
    }
  }
  for (const [producer, count] of retired.current) {
    findings.push(finding('fault', { key: 'dsh.check.retired', values: { producer, count } }))
  }
  for (const [producer, count] of retired.older) {
    findings.push(finding('warning', { key: 'dsh.check.retiredInOlder', values: { producer, count } }))
  }
  return findings
}

function readThrough(path: string) {
  using log = new Log(path)
  let [damaged, oversized, end] = [0, 0, 0]
  /** By message, since one that was queued is in the log twice. */
  const producers = new Map<unknown, string>()
  for (const batch of log.batches.from(0, { fleeting: true })) {
    end = batch.end
    for (const row of rowsIn(batch)) {
      if (row.fault === 'largeFrame' || row.fault === 'tooLong') oversized++
      else if (row.fault) damaged++
      for (const message of messagesIn(row)) {
        const { kind, plugin } = fields(message.source)
        if (kind === 'plugin') producers.set(message.id ?? message, string(plugin) ?? '?')
      }
    }
  }
  return { damaged, oversized, cutOff: log.endsUnfinished(end), producers: producers.values() }
}

function messagesIn({ type, data }: LogRow) {
  return type === 'user/message' ? [data] : [fields(data.message), ...records(data.inserted)]
}

function checkWorkspaces(path: string, unread: Problem[]): Finding[] {
  const lists = Object.values(readWorkspaces(path, unread)?.tables.workspaces ?? {})
  const ids = Map.groupBy(
    lists.flatMap(({ sessionIds }) => [...new Set(sessionIds)]),
    (id) => id,
  )
  return [...ids].flatMap(([id, uses]) =>
    uses.length > 1 ? finding('fault', { key: 'dsh.check.twoWorkspaces', values: { id, path } }) : [],
  )
}
