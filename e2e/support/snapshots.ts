/** Snapshots and undo on a sandbox's project, with the test itself in the place of an agent. */
import { execFileSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { onTestFinished } from 'vitest'
import { toBytes, toText } from '../../src/main/host/git/bytes.ts'
import { undoHandlers } from '../../src/main/host/undo/handlers.ts'
import { Snapshots } from '../../src/main/host/undo/snapshots.ts'
import { Views } from '../../src/main/host/undo/views.ts'
import { windowCalls } from '../../src/shared/ipc/index.ts'
import { localRef } from '../../src/shared/session.ts'
import { createSandbox } from './sandbox.ts'

/** Every file and link below a folder, with its permissions and bytes. */
export function filesIn(root: string, folder = ''): Record<string, string> {
  const names = readdirSync(toBytes(join(root, folder)), { encoding: 'buffer' }).map(toText)
  const entries = names.flatMap((name) => {
    const path = join(folder, name)
    const file = toBytes(join(root, path))
    const stats = lstatSync(file)
    if (stats.isDirectory()) return name === '.git' ? [] : Object.entries(filesIn(root, path))
    if (stats.isSymbolicLink()) return [[path, `-> ${readlinkSync(file)}`]]
    return [[path, `${(stats.mode & 0o777).toString(8)} ${readFileSync(file, 'latin1')}`]]
  })
  return Object.fromEntries(entries)
}

export function createProject({ git: hasGit = true } = {}) {
  const box = createSandbox({ agents: false })
  const root = box.project
  const runs = []
  onTestFinished(async () => {
    for (const run of runs) await run.close()
    box.remove()
  })
  box.write('.gitconfig', '[user]\nname = Test\nemail = test@example.com\n')
  const shell = (script: string) =>
    execFileSync('sh', ['-ec', script], { cwd: root, env: box.env, stdio: 'pipe' }).toString()
  if (hasGit) shell('git init -q --template= -b main')

  function write(path: string, content: string, mode?: number) {
    const file = join(root, path)
    mkdirSync(toBytes(dirname(file)), { recursive: true })
    writeFileSync(toBytes(file), content, 'latin1')
    if (mode) chmodSync(toBytes(file), mode)
  }

  function diskTime() {
    writeFileSync(join(box.root, 'clock'), 'tick')
    return statSync(join(box.root, 'clock')).ctimeMs
  }

  /** One run of Rejoin. */
  function start({ cwd = root, env = box.env, question } = {}) {
    const environment = async () => env
    const snapshots = new Snapshots({ folder: join(box.root, 'data'), environment, changed() {} })
    const views = new Views(snapshots, { record: () => undefined, page: async () => ({ items: [], end: '' }) })
    const sessions = { find: async () => ({ cwd }) }
    const host = {
      emit() {},
      environment,
      sessions,
      liveSessions: { states: () => [] },
      questionBeforeRunning: async () => question,
    }
    const handlers = undoHandlers(host, snapshots, views)
    const run = { snapshots, views, close: () => snapshots.close(), kill: () => void runs.splice(runs.indexOf(run), 1) }
    runs.push(run)

    function session(name: string) {
      const ref = localRef('claude', name)
      const call = async (method, input = {}) => handlers[method](windowCalls[method].input.parse({ ...ref, ...input }))
      async function begin(text = 'Go') {
        const message = { id: randomUUID(), blocks: [{ type: 'text', text }], at: 0 }
        // As for a message that is typed after the turn before it has ended.
        await new Promise(setImmediate)
        const turn = (await snapshots.recorder.prepare(ref, cwd))(message)
        turn.taken(message.id, undefined)
        // No agent writes within a tick of the send, by which a file's times lag behind the clock.
        const sentAt = Date.now()
        while (diskTime() <= sentAt) await new Promise(setImmediate)
        return turn
      }
      return {
        ref,
        call,
        begin,
        /** `work` is a script or a function. Gives the turn as it is listed. */
        async turn(work, edited = []) {
          const turn = await begin()
          await (typeof work === 'string' ? shell(work) : work())
          await turn.end({ edited })
          return (await call('undo.list')).findLast(({ kind }) => kind === 'turn')
        },
        /** Restores the files that are chosen at first, and those in `also`. */
        async undo({ id }, { also = [], onward = false } = {}) {
          const plan = await call('undo.plan', { id, onward })
          const files = plan.files.filter(({ path, doubt }) => !doubt || also.includes(path))
          return { plan, ...(await call('undo.restore', { id, onward, files })) }
        },
      }
    }
    return { ...run, session, ...session('one') }
  }

  return { box, root, shell, write, start, files: () => filesIn(root) }
}
