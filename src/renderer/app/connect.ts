import type { Events } from '../../shared/ipc'
import { sessionKey, thisMachine } from '../../shared/session'
import { changeOf } from '../../shared/state-change'
import { connectView } from '../session/view'
import { applyLiveChange } from './live'
import { handleShortcut, runCommand } from './commands'
import { call, on } from './ipc'
import { applyAgents, applyMachines } from './machines'
import { showSession, useNavigation } from './navigation'
import { applyPreferences } from './preferences'
import { applyPresenceChanges } from './presences'
import { applyListPatch, applyMarks } from './sessions'
import { dismissAbout, report, reportProblem } from './toasts'

/** Fills the stores from the main process and keeps them current. Resolves when the first screen can be drawn. */
export async function connect(): Promise<void> {
  on('app.marks', applyMarks)
  on('app.mended', ({ path }) => dismissAbout(path))
  on('app.command', runCommand)
  on('app.problem', reportProblem)
  on('app.show', (ref) => {
    useNavigation.setState({ dialogs: [] })
    showSession(ref)
  })
  on('app.preferences', (preferences) => void applyPreferences(preferences).catch(report))
  connectView()
  addEventListener('keydown', handleShortcut)

  void mirror('sessions.patch', applyListPatch, async () => [await call('sessions.list')])
  void mirror('presence.changed', applyPresenceChanges, async () => [
    (await call('presence.list')).map((presence) => ({ key: sessionKey(presence), presence })),
  ])
  const states = mirror('chat.changed', applyLiveChange, async () =>
    (await call('chat.states')).map((state) => changeOf(sessionKey(state), undefined, state)),
  )
  applyAgents({ machine: thisMachine, agents: [], absentAgents: [] })
  const listAgents = () => call('agents.list', { machine: thisMachine })
  const agents = mirror('agents.changed', applyAgents, async () => [await listAgents()])
  const machines = mirror('machines.changed', applyMachines, async () => [await call('machines.list')])
  // An agent may have been installed in a terminal meanwhile. The answer comes as an event too.
  addEventListener('focus', () => void listAgents().catch(report))
  const [{ marks, selected, problems, ...preferences }] = await Promise.all([
    call('app.boot'),
    states,
    agents,
    machines,
  ])
  await applyPreferences(preferences)
  applyMarks(marks)
  if (selected) showSession(selected)
  for (const problem of problems) reportProblem(problem)
}

/**
 * Applies a snapshot and then every event. An answer and an event can overtake each other, so events wait for the
 * snapshot: one that is older than it is followed by the newer ones anyway.
 */
async function mirror<Name extends keyof Events>(
  name: Name,
  apply: (change: Events[Name]) => void,
  snapshot: () => Promise<Events[Name][]>,
): Promise<void> {
  let early: Events[Name][] | undefined = []
  on(name, (change) => (early ? early.push(change) : apply(change)))
  const initial = await snapshot().catch(report)
  for (const change of [...(initial ?? []), ...early]) apply(change)
  early = undefined
}
