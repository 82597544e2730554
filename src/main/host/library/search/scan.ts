/**
 * One query, run over sessions where they are stored. The source names the places that may hold the longest term, and only
 * those are read, from the session's end. That settles every session in which the words stand together. Those that are
 * left wait for a further round for each term, over ever fewer sessions. Without candidates a session is read in full.
 */
import { foldRows } from '../../../../shared/fold'
import type { SearchMatch } from '../../../../shared/search'
import { Slices } from '../../slices'
import type { CandidateRun, Candidates } from '../../agents/source'
import { readConversation, type Reading, type Target } from '../read-all'
import { closeMatcher, find, type Findings, lastMatches, type Matcher, nothingInRows, termMatcher } from './matches'
import { type Passage, passagesOf } from './passages'
import type { Query, Term } from './query'

/** This much of a session's end is tried first, which often spares reading the rest. */
const endCharacters = 1024 * 1024
/** Few sessions are left after this many terms, and those are read in full. */
const mostRounds = 4

export interface Subject extends Target {
  cwd: string
  title?: string
  /** Its source may yet find another title. */
  isTitleOpen: boolean
}

interface Waiting<S> {
  subject: S
  wanted: number
  /** For each term so far. */
  candidates: Candidates[]
}

/** Gives all of a session's passages, without tool output. */
type ReadAll = (target: Target, reading: Reading) => Promise<Passage[]>

/** The candidates cannot stand for the session after all. */
const readInFull = new Error('The session has to be read in full')

export class Scan<S extends Subject> {
  unreadable = 0
  readonly #query: Query
  readonly #readAll: ReadAll
  readonly #signal: AbortSignal
  #firstRound = new Map<S, CandidateRun>()
  #waiting: Waiting<S>[] = []

  constructor(query: Query, readAll: ReadAll, signal: AbortSignal) {
    this.#query = query
    this.#readAll = readAll
    this.#signal = signal
  }

  /** Sets the sources to work. `next` then has to be called for each subject, in this order. */
  async start(subjects: readonly S[]): Promise<void> {
    this.#firstRound = await this.#round(subjects, this.#query.lead)
  }

  /** `later` leaves the answer to `rest`. */
  next(subject: S, wanted: number): Promise<Findings | undefined | 'later'> {
    return this.#attempt(subject, wanted, async () => {
      const { terms, lead, fileName } = this.#query
      const candidates = await this.#candidates(this.#firstRound, subject)
      if (fileName) return this.#namesFile(candidates)
      if (this.#rulesOut(candidates, lead, subject)) return undefined
      const together = candidates.count > 0 ? await this.#together(candidates, wanted) : undefined
      if (together) return together
      if (terms.length === 1 || (!subject.isTitleOpen && this.#query.areAllInTitle(subject.title))) return nothingInRows
      this.#waiting.push({ subject, wanted, candidates: [candidates] })
      return 'later'
    })
  }

  /** The answers that were left for later. */
  async *rest(): AsyncGenerator<[S, Findings | undefined]> {
    const slices = new Slices()
    for (const term of this.#query.terms.slice(1, mostRounds)) {
      const waiting = this.#waiting.splice(0)
      const round = await this.#round(
        waiting.map(({ subject }) => subject),
        term,
      )
      for (const each of waiting) {
        this.#signal.throwIfAborted()
        const findings = await this.#attempt(each.subject, each.wanted, () => this.#further(each, term, round))
        if (findings !== 'later') yield [each.subject, findings]
        if (slices.isOver) await slices.next()
      }
    }
  }

  async inFull(subject: S, wanted: number): Promise<Findings | undefined> {
    const query = this.#query
    const { source, session, cwd } = subject
    const lastPage = wanted < Infinity ? await source.page(session, undefined, endCharacters) : undefined
    if (lastPage?.before !== undefined && !query.fileName) {
      const rows = foldRows(lastPage.items.filter(({ parent }) => parent === undefined))
      const matches = lastMatches(passagesOf(rows, query.toolOutput), termMatcher(query, query.phrase), wanted)
      if (matches.length === wanted) return { rank: 'phrase', matches }
    }
    const reading = { lastPage, signal: this.#signal }
    const passages = query.toolOutput
      ? passagesOf((await readConversation(source, session, reading)).rows, true)
      : await this.#readAll(subject, reading)
    return find(() => passages, query, wanted, cwd)
  }

  async #attempt<T>(subject: S, wanted: number, work: () => Promise<T>): Promise<T | Findings | undefined> {
    try {
      return await work().catch((error: unknown) =>
        error === readInFull ? this.inFull(subject, wanted) : Promise.reject(error),
      )
    } catch {
      this.unreadable++
      return this.#query.fileName ? undefined : nothingInRows
    }
  }

  async #round(subjects: readonly S[], { text }: Term): Promise<Map<S, CandidateRun>> {
    const runs = new Map<S, CandidateRun>()
    const sought = { text, toolOutput: this.#query.toolOutput }
    for (const [search, own] of Map.groupBy(subjects, ({ source }) => source.search)) {
      const sessions = own.map(({ session }) => session)
      const run = await search?.start(sessions, sought, this.#signal).catch(() => undefined)
      if (run) for (const subject of own) runs.set(subject, run)
    }
    return runs
  }

  async #candidates(round: Map<S, CandidateRun>, subject: S): Promise<Candidates> {
    const candidates = await round.get(subject)?.next(subject.session)
    if (!candidates) throw readInFull
    return candidates
  }

  #rulesOut({ count, includeTitle }: Candidates, term: Term, { title, isTitleOpen }: S): boolean {
    return count === 0 && (includeTitle || (!isTitleOpen && !this.#query.isInTitle(term, title)))
  }

  /** Whether an edit was carried out is told in another place than its path, so that takes the whole session. */
  async #namesFile(candidates: Candidates): Promise<undefined> {
    const { literal, text } = this.#query.lead
    const names = ({ place, texts }: Passage) =>
      place.source === 'tool_call' && texts.some((path) => literal.test(path.slice(-text.length)))
    if (candidates.count > 0 && (await this.#passagesAt(candidates, candidates.count)).some(names)) throw readInFull
  }

  async #together(candidates: Candidates, wanted: number): Promise<Findings | undefined> {
    const query = this.#query
    const others = query.terms.slice(1).map(({ text }) => text)
    const latest = await this.#passagesAt(candidates, wanted)
    const last = async (matcher: Matcher, texts: string[]) => {
      const matches = lastMatches(latest, matcher, wanted)
      if (matches.length === wanted || candidates.count <= wanted) return matches
      const narrowed = others.length > 0 ? candidates.holding?.(texts) : undefined
      return this.#last(narrowed ?? candidates, matcher, wanted, narrowed ? wanted : 4 * wanted)
    }
    const phrases = await last(termMatcher(query, query.phrase), [query.phrase.text, ...others])
    if (phrases.length > 0) return { rank: 'phrase', matches: phrases }
    const close = others.length > 0 ? await last(closeMatcher(query), others) : []
    return close.length > 0 ? { rank: 'close', matches: close } : undefined
  }

  async #further(
    waiting: Waiting<S>,
    term: Term,
    round: Map<S, CandidateRun>,
  ): Promise<Findings | undefined | 'later'> {
    const { terms } = this.#query
    const candidates = await this.#candidates(round, waiting.subject)
    if (this.#rulesOut(candidates, term, waiting.subject)) return undefined
    if (waiting.candidates.push(candidates) < terms.length) {
      if (waiting.candidates.length === mostRounds) throw readInFull
      this.#waiting.push(waiting)
      return 'later'
    }
    const matches: (SearchMatch | undefined)[] = []
    for (const [index, each] of terms.entries()) {
      const own = waiting.candidates[index]
      matches.push(own?.count ? (await this.#last(own, termMatcher(this.#query, each), 1, 1))[0] : undefined)
    }
    return { rank: 'apart', matches }
  }

  /** Reads ever more places, from `first` on, until they hold enough. */
  async #last(candidates: Candidates, matcher: Matcher, wanted: number, first: number): Promise<SearchMatch[]> {
    for (let count = first; ; count *= 4) {
      const matches = lastMatches(await this.#passagesAt(candidates, count), matcher, wanted)
      if (matches.length === wanted || count >= candidates.count) return matches
    }
  }

  async #passagesAt(candidates: Candidates, count: number): Promise<Passage[]> {
    const items = await candidates.last(count)
    // Where a nested row belongs cannot be told from the row alone.
    if (!items || items.some(({ parent }) => parent !== undefined)) throw readInFull
    return passagesOf(foldRows(items), this.#query.toolOutput)
  }
}

export interface Scanned {
  /** In the subjects' order. */
  findings: (Findings | undefined)[]
  unreadable: number
}

/** A whole scan of a few sessions. */
export async function scanAll(scan: Scan<Subject>, subjects: readonly Subject[], wanted: number): Promise<Scanned> {
  const found = new Map<Subject, Findings | undefined>()
  const slices = new Slices()
  await scan.start(subjects)
  for (const subject of subjects) {
    const findings = await scan.next(subject, wanted)
    if (findings !== 'later') found.set(subject, findings)
    if (slices.isOver) await slices.next()
  }
  for await (const [subject, findings] of scan.rest()) found.set(subject, findings)
  return { findings: subjects.map((subject) => found.get(subject)), unreadable: scan.unreadable }
}
