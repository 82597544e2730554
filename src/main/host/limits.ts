/** Times are in milliseconds. docs/reference.md lists those that a user can meet. */
export const limits = {
  connectedSessions: 12,
  /** Of a file that a permission request would change. */
  previewBytes: 8 * 1024 * 1024,
  /** A longer message from an adapter is abridged. */
  messageBytes: 32 * 1024 * 1024,
  /** Codex can rebuild its index, and `npx` can download an agent, before the first answer. */
  handshake: 30_000,
  /** For an agent's first process to answer, before a second one is started all the same. */
  firstStart: 15_000,
  /** Opening, forking or reading a session. */
  open: 60_000,
  /** Any other question, except a prompt, which may take as long as it likes. */
  request: 20_000,
  signIn: 300_000,
  /** For an adapter to find out whether it is signed in. */
  login: 2000,
  /** From Stop until the user is offered to force it. */
  stop: 5000,
  /** For each polite step of letting go: ending the turn, closing the session, exiting. */
  release: 2500,
  /** For an adapter to exit once its sessions are closed. */
  exit: 300,
  /** From SIGTERM to SIGKILL. */
  terminate: 1000,
  /** An adapter that was started to list or read stays for the next question. */
  linger: 10_000,
  /** An unfinished turn of another program counts as running for this long after its last row. */
  foreignTurn: 30_000,
  /** For an agent to write to its log what it has already said or done. */
  logging: 1500,
  /** For a terminal program to end once it has been asked to. */
  takeOver: 10_000,
  /** For git to compare the files on disk with a commit. */
  compare: 60_000,
  /** Between looks for a new session's log. */
  logPoll: 100,
  /** Between looks for another program, while a session without a lock is at work. */
  holderPoll: 500,
  /** Sessions whose id and folder are stored, for agents that only ACP can list. */
  begunSessions: 2000,
  /** Folders that an agent is asked about, if it lists only one at a time. */
  foldersAsked: 200,
  /** Released sessions whose rows stay in memory, for agents that can be read only by connecting. */
  recentHistories: 20,
  trafficLines: 2000,
  trafficLineLength: 2000,
}
