/**
 * `npm run demo`: the real app on a throwaway home with sample sessions. The agents answer from a scripted model on
 * this machine, so it needs no login and touches nothing of the user's. Further arguments go to the app.
 */
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { appCommand, dataFolderOf } from '../support/launch.ts'
import { startModel } from '../support/model.ts'
import { createSandbox } from '../support/sandbox.ts'
import { fillDemoHome } from './home.ts'
import { demoScenes } from './scenes.ts'
import { startDemoTerminals } from './terminals.ts'

const model = await startModel(demoScenes)
const box = createSandbox({ model, asking: true })
let terminals
try {
  terminals = await startDemoTerminals(box, fillDemoHome(box.home)).catch(({ message }) => {
    console.log(`The demo has no sessions in terminals, which take tmux: ${message}`)
  })
  // With a data folder of its own, the app does not register itself for links.
  const { command, args, env } = appCommand(box, {
    // X looks in the home folder for its key, and the app's home is not the user's.
    env: { XAUTHORITY: process.env.XAUTHORITY ?? join(homedir(), '.Xauthority') },
    args: [`--user-data-dir=${dataFolderOf(box)}`, ...process.argv.slice(2)],
  })
  console.log(`The demo lives in ${box.home}, which is removed when you quit Rejoin or press Ctrl+C.`)
  const app = spawn(command, args, { env, stdio: 'inherit' })
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => app.kill('SIGTERM'))
  const [code] = await once(app, 'exit')
  process.exitCode = code ?? 0
} finally {
  await terminals?.close()
  await model.close()
  box.remove()
}
