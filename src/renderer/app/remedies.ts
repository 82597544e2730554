import { type Problem, type Remedy } from '../../shared/problem'
import { refOf, sessionKey, type SessionSummary, thisMachine } from '../../shared/session'
import { attempt, moveDraft } from '../composer/drafts'
import { focusBox } from '../composer/focus'
import { locateFolder } from '../rail/moved-folders'
import { forkOf } from '../session/fork'
import { call } from './ipc'
import { useMachines } from './machines'
import { openDialog, showSession } from './navigation'
import { agentCan } from './preferences'

/** What a problem is about. A remedy is offered only where this holds what it needs. */
export interface Subject {
  agent?: string
  session?: SessionSummary
  retry?: () => unknown
  /** Follows the user's trusting the folder, in place of `retry`. */
  trusted?: () => unknown
}

export function remedyAction(
  remedy: Remedy,
  { values, detail, machine = thisMachine }: Problem,
  { session, agent = session?.agent, retry, trusted = retry }: Subject,
): (() => unknown) | undefined {
  switch (remedy) {
    case 'retry':
      return retry
    // A refusal, such as the question about the folder, shows by the box, where answering it connects.
    case 'connect':
      return session ? () => attempt(sessionKey(session), () => call('chat.connect', refOf(session))) : retry
    case 'reconnect':
      return session ? () => call('chat.connect', refOf(session)) : retry
    case 'fork':
      return session && canFork(session) ? () => forkInstead(session) : undefined
    case 'continue':
      return session && (() => openDialog({ kind: remedy, session }))
    case 'trust': {
      const question = { machine, agent: String(values?.agentId), cwd: String(values?.cwd), shown: detail }
      return () => call('trust.grant', question).then(trusted)
    }
    case 'locate-folder':
      return session && (() => locateFolder(session))
    case 'sign-in':
    case 'install':
      return agent ? () => openDialog({ kind: remedy, machine, agent }) : undefined
    case 'settings':
      return () => openDialog({ kind: remedy, page: agent ? 'agents' : 'general', machine })
    case 'connect-machine':
      // A failure shows as the machine's state.
      return () => call('machines.connect', { name: machine }).then(retry, () => {})
    case 'doctor':
      return () => openDialog({ kind: remedy, machine })
  }
}

function canFork({ agent, machine }: SessionSummary): boolean {
  return agentCan(agent, 'fork', useMachines.getState().agents.get(machine))
}

/** The message that was refused goes along. */
async function forkInstead(session: SessionSummary): Promise<void> {
  const fork = await forkOf(session)
  moveDraft(sessionKey(session), sessionKey(fork))
  showSession(fork)
  focusBox(sessionKey(fork))
}
