import { sessionKey } from '../../shared/session'
import { connectView } from '../session/view'
import { useChannels, applyChannelState } from './channels'
import { handleShortcut, runCommand } from './commands'
import { call, on } from './ipc'
import { showSession, useNavigation } from './navigation'
import { usePreferences } from './preferences'
import { applyListPatch, useSessions } from './sessions'
import { report, reportProblem } from './toasts'

/** Fills the stores from the main process and keeps them current. Resolves when the first screen can be drawn. */
export async function connect(): Promise<void> {
  on('sessions.patch', applyListPatch)
  on('chat.state', applyChannelState)
  on('app.marks', (marks) => useSessions.setState({ marks }))
  on('app.command', runCommand)
  on('app.problem', reportProblem)
  on('app.show', (ref) => {
    useNavigation.setState({ dialogs: [] })
    showSession(ref)
  })
  on('app.preferences', (preferences) => usePreferences.setState(preferences))
  connectView()
  addEventListener('keydown', handleShortcut)

  call('sessions.list').then(applyListPatch, report)
  const states = call('chat.states').then(
    (all) => useChannels.setState(Object.fromEntries(all.map((state) => [sessionKey(state), state]))),
    report,
  )
  const [{ marks, selected, problems, ...preferences }] = await Promise.all([call('app.boot'), states])
  usePreferences.setState(preferences)
  useSessions.setState({ marks })
  if (selected) showSession(selected)
  for (const problem of problems) reportProblem(problem)
}
