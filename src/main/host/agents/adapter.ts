/** How one agent is launched, and where its adapter needs help. All that it can do is asked over ACP instead. */
import type { Readable } from 'node:stream'
import type { ContentBlock, SessionUpdate, ToolCallUpdate } from '@agentclientprotocol/sdk/unstable'
import type { AgentStatus } from '../../../shared/agents'
import type { HistoryItem, ToolCall } from '../../../shared/items'
import type { Problem } from '../../../shared/problem'
import type { Environment } from '../environment'

export interface Launch {
  command: string
  args: string[]
  env: Environment
  /** The entry script, when the adapter is one that Rejoin installed and runs on its own Node. */
  script?: string
  /** Where it starts when it is for no session. By default that is the home folder. */
  idleFolder?: string
  /** Opens file descriptor 3 as a pipe from the adapter to Rejoin. */
  sidePipe?: boolean
}

export interface MergerContext {
  sessionId: string
  /** Shared by all sessions of the adapter process. */
  sidePipe?: Readable
  /** Shows what `work` gives, after all that has come so far. */
  show(work: () => HistoryItem[]): void
  /** The same, once the log has been read to its end. */
  afterLog(work: () => HistoryItem[]): void
  /** Opens a subagent's session too, for an adapter that otherwise passes on neither its rows nor its requests. */
  hearSubagent?(sessionId: string, call: ToolCall): void
}

/** Says what to show of each item from a connected session's two sources. The feed does the reading. */
export interface LiveMerger {
  /** Also gets the prompts that Rejoin sends, and the results of their turns. */
  fromWire(item: HistoryItem): HistoryItem[]
  /** Does not get the log's copies of those prompts. */
  fromLog(item: HistoryItem): HistoryItem[]
  /** The log has yet to end a turn that the wire has. */
  readonly isBehind: boolean
  endTurn(): HistoryItem[]
  close(): void
}

export interface AdapterProfile {
  /** The adapter's name on PATH. */
  program: string
  /** What makes the program speak ACP. A command in Settings gets them only if it is this program with no arguments. */
  args?: string[]
  /**
   * Paths of which one exists once the agent has been used. An agent that names any is hidden, and its source is not
   * loaded, unless one exists, its program is on PATH or Settings has a command for it.
   */
  signs?(environment: Environment): string[]
  /** What its adapter is known not to offer, for the menus until it has been started and asked. */
  lacks?: ('rename' | 'fork' | 'forkAtPrompt')[]
  /** It is never asked for its sessions, and only its store lists them. */
  storeOnly?: boolean
  /** The tested npm package, for agents whose adapter Rejoin can install. */
  package?: { name: string; version: string }
  /** For an agent that Rejoin does not install: the first release that keeps to its terminal's rules over ACP. */
  oldestVersion?: string
  /** For an agent that Rejoin does not install: the command that its makers publish. */
  installCommand?: string
  /** What one adapter process serves. */
  sharing: 'agent' | 'folder' | 'session'
  /** The agent lets two programs write one session, so Rejoin has to look for the other before every prompt. */
  unlocked?: boolean
  /** Each session has a process of its own, which stops holding it before it has written its last rows. */
  writesAsItExits?: boolean
  /** The adapter resumes a session with the default model, and not with the session's own. */
  forgetsModel?: boolean
  /** The adapter can lose part of a command's output, which is then taken from the log. */
  losesOutput?: boolean
  /** An option that is changed during a turn is accepted, but holds only from the next. */
  defersOptions?: boolean
  /** The adapter offers no modes, but the log tells which one the session has. */
  logsMode?: boolean
  /** What becomes of the images and files that are sent with a slash command. `first`: they have to precede its text. */
  commandAttachments?: 'first' | 'dropped'
  /** The option that a command changes without the adapter's saying so. */
  optionSetBy?(command: string): { id: string; value: string } | undefined
  /** A file's whole text after a call, where the call's own diff shows less than it does. */
  editedText?(input: Record<string, unknown>, current: string): string | undefined
  /** Whether an update is untrue or of no use in Rejoin. */
  ignores?(update: SessionUpdate): boolean
  /** The mode that an update announces in words, for an adapter that sends no `current_mode_update`. */
  modeIn?(update: SessionUpdate): string | undefined
  /** What an update says about the turn. ACP has no word for a turn that the agent starts by itself. */
  turnSignal?(update: SessionUpdate): 'started' | 'ended' | 'failed' | undefined
  /** Says what a call does in the words of the agent's log reader, so that both sources give the same row. */
  describeCall?(name: string, input: Record<string, unknown>): Omit<ToolCall, 'id'>
  /** What a part of a replayed prompt stands for, where the adapter has made text of something else. */
  replayedText?(text: string): ContentBlock | 'interruption' | undefined
  /** The id of the call that starts a subagent, from that of the first message to it. */
  subagentCallId?(messageId: string): string
  /** The place to fork from before a logged prompt, where a replay announces none. */
  forkPoint?(sessionId: string, promptId: string, env: Environment): Promise<string | undefined>
  /** Likewise for what an update says has come of a call. */
  describeResult?(update: ToolCallUpdate): Pick<ToolCall, 'output' | 'diffs'>
  /** The id under which the agent's store has a subagent, from the ids that the adapter gives. */
  childSessionId?(topSessionId: string, subagentSessionId: string): string
  /** Answers for an agent whose adapter tells neither its version nor its login, without starting it. */
  status?(launch: Launch): Promise<Pick<AgentStatus, 'version' | 'login' | 'problem'>>
  /** Completes the launch, or refuses it with a `Failure`. */
  prepare?(launch: Launch): Promise<Launch>
  /** Words an error of this agent's own. `text` holds the JSON-RPC message and its details. */
  explain?(error: { code?: number; text: string; data?: unknown }): Problem | undefined
  /** For an agent whose log tells more than its wire. */
  merger?(): Promise<new (context: MergerContext) => LiveMerger>
  /** The program and arguments that continue a session in a terminal. */
  resumeCommand?(sessionId: string): string[]
}
