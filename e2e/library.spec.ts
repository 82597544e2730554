import { spawnSync } from 'node:child_process'
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from './support/app.ts'
import { projectFolder } from './support/launch.ts'
import { writers } from './support/writers/index.ts'

test.use({ sandboxOptions: { agents: false } })

const saying = (say) => ({ prompt: 'Carry on', steps: [{ say }] })

/** Runs in the main process. Crashes each of its threads, and waits for the first to end. */
function crashThreads() {
  const session = new (process.getBuiltinModule('inspector').Session)()
  const expression = 'setTimeout(() => { throw new Error("Crashed on purpose") })'
  const message = JSON.stringify({ id: 1, method: 'Runtime.evaluate', params: { expression } })
  session.connect()
  const threads = []
  session.on('NodeWorker.attachedToWorker', ({ params }) => threads.push(params.sessionId))
  session.post('NodeWorker.enable', { waitForDebuggerOnStart: false })
  for (const sessionId of threads) session.post('NodeWorker.sendMessageToWorker', { sessionId, message })
  return new Promise((resolve) => session.once('NodeWorker.detachedFromWorker', resolve)).then(() =>
    session.disconnect(),
  )
}

test('the list, the open session and search carry on after the reader crashes', async ({ box, launch }) => {
  const kept = writers.claude(box.home, { cwd: box.project, title: 'Kept', turns: [saying('First reply.')] })
  const gone = writers.codex(box.home, { cwd: box.project, title: 'Gone', turns: [saying('Other reply.')] })
  const app = await launch({ args: [kept.sessionId] })
  const { page } = app
  const list = page.getByRole('navigation', { name: 'Sessions' })
  const transcript = page.getByRole('log', { name: 'Transcript' })
  await expect(list).toContainText('Gone')
  await expect(transcript).toContainText('First reply.')

  await app.electron.evaluate(crashThreads)
  rmSync(gone.path)
  kept.append(saying('Second reply.'))
  await expect(transcript.getByText('Second reply.')).toHaveCount(1)
  await expect(list).not.toContainText('Gone')
  await app.command('search')
  await page.getByRole('combobox', { name: 'Search all sessions' }).fill('second REPLY')
  await expect(page.getByRole('listbox', { name: 'Results' })).toContainText('Kept')
})

/** Any Node but 24 hands over to Electron's. */
const nodes = {
  'Node 24': 'node',
  'another Node': `node --import 'data:text/javascript,Object.defineProperty(process,"version",{value:"v20.19.0"})'`,
}

for (const [name, node] of Object.entries(nodes))
  test(`on ${name}, the command needs no display, prints all of a long session, and stops quietly at a closed pipe`, ({
    box,
  }) => {
    const turns = Array.from({ length: 300 }, (_, index) => saying(`${'word '.repeat(400)}Reply ${index}.`))
    const { sessionId } = writers.claude(box.home, { cwd: box.project, title: 'Long', turns })
    const shell = (line) =>
      spawnSync(
        'bash',
        ['-o', 'pipefail', '-c', `rejoin() { ${node} "$0" "$@"; }; ${line}`, join(projectFolder, 'bin/rejoin.js')],
        {
          env: { ...box.env, ELECTRON_OVERRIDE_DIST_PATH: process.env.ELECTRON_OVERRIDE_DIST_PATH },
          encoding: 'utf8',
        },
      )

    expect(shell(`rejoin show ${sessionId} | head -1`)).toMatchObject({ status: 0, stdout: '# Long\n', stderr: '' })
    expect(shell(`rejoin show ${sessionId} | tail -c 11`)).toMatchObject({ status: 0, stdout: 'Reply 299.\n' })
    expect(JSON.parse(shell(`rejoin search --json 'reply 7.'`).stdout)).toMatchObject([{ sessionId, title: 'Long' }])
    expect(shell('rejoin show nothing')).toMatchObject({
      status: 1,
      stdout: '',
      stderr: expect.stringContaining('No session'),
    })
  })
