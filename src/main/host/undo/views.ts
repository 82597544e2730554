/** What a turn or a whole session has changed, for Changes. */
import { checksumOf } from '../../../shared/checksum'
import { foldRows } from '../../../shared/fold'
import { type Cursor, textOf } from '../../../shared/items'
import { commandOf } from '../../../shared/live'
import type { Row, UserRow } from '../../../shared/rows'
import { type SessionRef, sessionKey } from '../../../shared/session'
import type { LiveSessions } from '../live/live-sessions'
import type { Entry } from './archive'
import type { Change } from './changes'
import { covered } from './open-turn'
import { alike, netChanges } from './plan'
import type { Snapshots } from './snapshots'
import { type Span, type Spans, type SpanScope, writeTrees } from './span'

export interface View extends Pick<Entry, 'root' | 'format'>, Pick<Span, 'turn' | 'running' | 'partial'> {
  changes: Change[]
  /** The folders in which their blobs are. */
  objects: string[]
}

type Step = Pick<Entry, 'id' | 'kind' | 'root' | 'format' | 'prompts' | 'checksum' | 'changes' | 'problem'>

export class Views implements Spans {
  readonly #snapshots: Snapshots
  readonly #sessions: Pick<LiveSessions, 'record' | 'page'>
  /** The latest answer of `#hasOtherTurns`, which can take the whole log to give. */
  #asked?: { question: string; answer: boolean }

  constructor(snapshots: Snapshots, sessions: Pick<LiveSessions, 'record' | 'page'>) {
    this.#snapshots = snapshots
    this.#sessions = sessions
  }

  async span(ref: SessionRef, scope: SpanScope): Promise<Span | undefined> {
    const view = await this.view(ref, scope)
    if (!view) return undefined
    const { changes, objects, format, ...facts } = view
    const store = await this.#snapshots.viewStore(format)
    const mixed = changes.filter(({ doubt }) => doubt === 'since').map(({ path }) => path)
    return { ...facts, ...(await writeTrees(store, changes)), mixed, place: store.place(objects) }
  }

  async view(ref: SessionRef, scope: SpanScope): Promise<View | undefined> {
    const open = this.#snapshots.running(ref)
    const named = scope.kind === 'turn' ? scope.turn : undefined
    const isNamed = ({ id, prompts }: Pick<Step, 'id' | 'prompts'>) =>
      named === undefined || [id, ...prompts].includes(named)
    if (open && isNamed(open.turn)) await open.folder.copy.snapshot()
    const stored: Step[] = (await this.#snapshots.entries(ref)).filter(({ id }) => id !== open?.turn.id)
    const copy = open?.folder.copy
    const running = open &&
      copy && { ...copy.place, ...open.turn, kind: 'turn' as const, changes: covered(open.turn, copy.leftOut) }
    const steps: Step[] = running ? [...stored, running] : stored
    const last = steps.findLast(
      (step) => step.kind === 'turn' && (scope.kind === 'turn' ? isNamed(step) : !step.problem),
    )
    if (!last || last.problem) return undefined

    const { root, format } = last
    const objects = [this.#snapshots.archive.folderOf(ref), ...(copy?.objects ?? [])]
    const common = { root, format, objects, running: last === running }
    if (scope.kind === 'turn') {
      const isLatest = (prompt: UserRow) => isOf([last], prompt) || !isCommand(prompt)
      const latest = named === undefined && !running ? await this.#findPrompt(ref, isLatest) : undefined
      return latest && !isOf([last], latest)
        ? undefined
        : { ...common, turn: last.id, changes: last.changes, partial: false }
    }
    const joined = alike(steps, last)
    const partial = joined.length < steps.length || (await this.#hasOtherTurns(ref, joined))
    return { ...common, changes: netChanges(joined), partial }
  }

  async #hasOtherTurns(ref: SessionRef, known: Step[]): Promise<boolean> {
    const question = [
      sessionKey(ref),
      known.flatMap(({ prompts }) => prompts).length,
      (await this.#findPrompt(ref, () => true))?.id,
    ].join(' ')
    if (this.#asked?.question === question) return this.#asked.answer
    const answer = (await this.#findPrompt(ref, (prompt) => !isOf(known, prompt) && !isCommand(prompt))) !== undefined
    this.#asked = { question, answer }
    return answer
  }

  /** From the end. A log that cannot be read has none. */
  async #findPrompt(ref: SessionRef, isWanted: (prompt: UserRow) => boolean): Promise<UserRow | undefined> {
    const find = (rows: Row[]) =>
      rows.filter((row) => row.type === 'user').findLast((row) => row.parent === undefined && isWanted(row))
    const record = this.#sessions.record(ref)
    let found = find(record?.rows() ?? [])
    let before: Cursor | undefined = record?.position
    if (record && before === undefined) return found
    while (!found) {
      const page = await this.#sessions.page(ref, before).catch(() => undefined)
      found = find(foldRows(page?.items ?? []))
      if ((before = page?.before) === undefined) break
    }
    return found
  }
}

function isOf(steps: Step[], { id, logId = id, blocks }: UserRow): boolean {
  const words = checksumOf(blocks)
  return steps.some(({ prompts, checksum }) => prompts.includes(id) || prompts.includes(logId) || checksum === words)
}

function isCommand({ blocks }: UserRow): boolean {
  return commandOf(textOf(blocks)) !== undefined
}
