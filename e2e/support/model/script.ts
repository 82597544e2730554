/** What a scripted model says and does, in terms that fit every agent. */

export type Action =
  /** With `approval`, Codex asks to leave its sandbox. Claude asks by itself for any command that writes. */
  | { shell: string; approval?: boolean; background?: boolean }
  /** Codex only: one script runs them all at once. */
  | { together: { shell: string; approval?: boolean }[] }
  /** Paths are relative to the session's folder. */
  | { read: string }
  /** `from` is one or more whole lines of the file. */
  | { edit: string; from: string; to: string }
  | { write: string; content: string }
  | { plan: { content: string; status: 'pending' | 'in_progress' | 'completed' }[] }
  /** Asks the user to approve a plan. The session has to be in its planning mode. */
  | { propose: string }
  /** Codex goes on without the answer, unless the question `blocks`, which it allows only while it plans. */
  | { question: string; options: string[]; blocks?: boolean }
  /** `subagent` is the subagent's prompt, which is looked up in the script like any other. */
  | { subagent: string; title: string }
  | { mcp: string; tool: string; input?: object }

export interface Speech {
  think?: string
  /** A string streams a word at a time. In a list, each string is one chunk and each promise holds up the rest. */
  text?: string | (string | Promise<unknown>)[]
  /** Milliseconds between chunks. */
  pace?: number
  /** Refuses the request instead. */
  error?: { status: number; message: string }
}

/** One answer of the model. A step with an action is followed by the next step, or else by "Done.". */
export type Step = Speech | (Speech & Action) | Reply

export interface Scene {
  /** Matched against the latest prompt. A string matches anywhere in it. */
  when: string | RegExp
  steps: Step[] | ((prompt: string) => Step[])
}

export interface Call {
  name: string
  namespace?: string
  /** A string is the source text of a custom tool's call. */
  input: object | string
}

/** A step as one API takes it. A script can give one too, to call a tool that only one agent has. */
export interface Reply extends Speech {
  call?: Call
}

export interface Question {
  /** The user's latest words, if the model has not answered them yet. */
  prompt?: string
  /** The call whose result the model is now given. */
  answeredCall?: string
  /** The agent wants a title for the session. */
  wantsTitle: boolean
  cwd: string
}

export interface Dialect {
  read(body): Question
  /** One action can take several calls, each in a reply of its own. */
  replies(action: Action, cwd: string, body): Reply[]
  /** How a title is given. By default, in JSON. */
  title?(title: string): string
  /** The server-sent events of a reply. */
  events(reply: Reply, ids: { reply: string; call: string }, model: string): AsyncIterable<object | string>
  /** The answer to a request that does not stream, which is an agent's own aside and never a turn. */
  whole?(text: string, body, path: string): object | undefined
}

export async function* chunksOf({ text = [], pace }: Speech): AsyncGenerator<string> {
  for (const part of typeof text === 'string' ? text.split(/(?<=\s)(?=\S)/) : text) {
    if (typeof part !== 'string') await part
    else {
      yield part
      if (pace) await new Promise((resolve) => setTimeout(resolve, pace))
    }
  }
}

/** Agents add reminders, attachments and markers to the user's side of the conversation. */
export function lastTyped(texts: string[]): string | undefined {
  return texts.findLast(
    (text) => !/^\s*(<[a-z]|\[@|\[Request interrupted|\[Image|# AGENTS\.md|Tool loaded\.)/.test(text),
  )
}
