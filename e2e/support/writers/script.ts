/** A past session in terms that fit every agent. Each agent's writer turns it into that agent's own files. */

export interface Image {
  mimeType: string
  /** Base64. */
  data: string
}

/** Paths are relative to the session's folder. */
export type Step =
  | { think: string }
  | { say: string }
  | { shell: string; output?: string; exitCode?: number }
  | { read: string; content: string }
  | { edit: string; from: string; to: string }
  | { write: string; content: string }
  | { plan: { content: string; status: 'pending' | 'in_progress' | 'completed' }[] }
  /** `subagent` is its prompt. Its last `say` is its report. */
  | { subagent: string; title: string; steps: Step[] }
  /** Steps that dsh marks as a task of taskfold's. With a `summary` it ends and folds, and without one it stays open. */
  | { task: string; steps: Step[]; summary?: string }

export interface Turn {
  prompt: string
  images?: Image[]
  steps: Step[]
  /** The user stopped the turn after its steps. */
  cancelled?: boolean
  /** The conversation was compacted after this turn, to this summary. */
  compaction?: string
}

export interface SessionScript {
  cwd: string
  /** A UUID, from which the ids of all rows follow. Random by default. */
  id?: string
  title?: string
  /** Of git. `main` by default. dsh logs none. */
  branch?: string
  /** Taken one at a time, so a generator can make a log that would not fit in memory. */
  turns: Iterable<Turn>
  /** When the session was last written to, in epoch milliseconds. Now by default. */
  updatedAt?: number
  /** The agent's own instructions, which real logs open with. */
  vendorPrompt?: string
  /** The instruction files in the session's folder as it starts. Each agent records those that it would read. */
  instructions?: { 'AGENTS.md'?: string; 'CLAUDE.md'?: string; 'GEMINI.md'?: string }
}

export interface WrittenSession {
  sessionId: string
  path: string
  /** Adds a turn in one write, as a terminal that has the session open would. */
  append(turn: Turn): void
  /** For a session whose `path` holds others too. */
  remove?(): void
}

/** Writes into the agent's default folder under `home`. */
export type SessionWriter = (home: string, script: SessionScript) => WrittenSession
