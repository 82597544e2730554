import type { Handlers, ParsedInput } from '../../../shared/ipc'
import type { workspaceCalls } from '../../../shared/ipc/workspace'
import { isBusy } from '../../../shared/live'
import { Failure } from '../../../shared/problem'
import { refOf } from '../../../shared/session'
import { TaskQueue } from '../../../shared/task-queue'
import { isWithin } from '../../paths'
import type { HostParts } from '../parts'
import { addWorktree } from './add'
import { listBases } from './checkouts'
import { merge, remove } from './merge'
import { listing, type Plan, planMerge } from './plan'

type WorktreeCall = Extract<keyof typeof workspaceCalls, `worktree.${string}`>

export function worktreeHandlers(host: HostParts): Handlers<WorktreeCall> {
  const { environment, sessions, liveSessions, moved } = host
  const queue = new TaskQueue()
  const placeOf = async (cwd: string) => ({ cwd, env: await environment() })
  const sessionsIn = (folder: string) => sessions.all().filter(({ cwd }) => isWithin(cwd, folder))
  const statesIn = (folder: string) => liveSessions.states().filter(({ cwd }) => isWithin(cwd, folder))

  async function plan({ agent, cwd, target }: ParsedInput<'worktree.plan'>): Promise<Plan> {
    const question = await host.questionBeforeRunning(agent, cwd)
    if (question) throw new Failure(question)
    const found = await planMerge(await placeOf(cwd), target)
    const atWork = statesIn(found.top).flatMap((state) => (isBusy(state) && sessions.get(state)) || [])
    const users = [...atWork, ...sessionsIn(found.top).filter(({ held }) => held)]
    const inUse = listing(
      'worktree.obstacle.inUse',
      users.map(({ title, sessionId }) => title ?? sessionId),
    )
    return inUse ? { ...found, obstacles: [inUse, ...found.obstacles] } : found
  }

  return {
    'worktree.bases': async ({ cwd }) => listBases(await placeOf(cwd)),

    'worktree.add': ({ cwd, ...request }) =>
      queue.run(async () =>
        addWorktree(await placeOf(cwd), { ...request, hasSessions: (folder) => sessionsIn(folder).length > 0 }),
      ),

    'worktree.plan': plan,

    'worktree.merge': ({ tip, ignored, ...request }) =>
      queue.run(async () => {
        const now = await plan(request)
        const [obstacle] = now.obstacles
        if (obstacle) throw new Failure(obstacle)
        const accepted = new Set(ignored)
        if (now.tip !== tip || now.ignored.some((path) => !accepted.has(path)))
          throw new Failure({ key: 'worktree.stale' })
        const env = await environment()
        await Promise.all(
          statesIn(now.top).map(async (state) => liveSessions.handlers['chat.disconnect'](refOf(state))),
        )
        await merge(now, env)
        await remove(now, env)
        const saved = moved.noteMerge(sessionsIn(now.top), now.top, now.main)
        sessions.foldersMoved()
        await saved
      }),
  }
}
