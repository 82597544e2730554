/** What keeps the project's files around each turn. None of its promises rejects, and none takes long. */
import type { Outgoing } from '../../../shared/live'
import type { SessionRef } from '../../../shared/session'
import type { TurnWork } from './turn-work'

export interface Recorder {
  /** A session is being opened in the folder. */
  warm(cwd: string): void
  /** Looks at the files. What it gives is called as the message goes, if it does. */
  prepare(ref: SessionRef, cwd: string): Promise<BeginTurn>
}

export type BeginTurn = (message: Outgoing) => RecordedTurn

export interface RecordedTurn {
  /** For the agent, after the user's words. */
  note?: string
  /** The agent has kept the prompt or a steer, perhaps only after the turn's end. */
  taken(id: string, logId: string | undefined): void
  /** Resolves once the files may change again. */
  end(work: TurnWork): Promise<void>
}
