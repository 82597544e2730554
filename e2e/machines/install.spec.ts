/** Installing an adapter on another machine, over a real sshd. */
import { randomBytes } from 'node:crypto'
import { globSync, realpathSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import manifest from '../../tools/package.json' with { type: 'json' }
import { addMachine, expect, startThere, test } from '../support/far-machine.ts'
import { dataFolderOf } from '../support/launch.ts'
import { startRegistry } from '../support/registry.ts'

test('an adapter is downloaded here for a machine with no network, also after a cut link', async ({
  model,
  box,
  far,
  sshd,
  launch,
}) => {
  const [name, program] = ['@agentclientprotocol/claude-agent-acp', join(far.bin, 'claude-agent-acp')]
  // The registry's package hands over to the real adapter, and is large enough to be cut off.
  const script = `// ${randomBytes(3e6).toString('base64')}\nawait import('${pathToFileURL(realpathSync(program)).href}')`
  const registry = await startRegistry({ name, version: manifest.devDependencies[name] }, script)
  rmSync(program)
  far.write('.npmrc', 'registry=http://127.0.0.1:1/')
  box.write(join(dataFolderOf({ home: '' }), 'remote/sending/left-by-a-crash'), '')
  addMachine(box)
  model.add({ when: 'Hello', steps: [{ text: 'From afar.' }] })
  const app = await launch({ env: { npm_config_registry: registry.url } })
  const { page } = app
  const isOnline = async () => (await app.call('machines.list')).value.states[0][1].kind === 'online'
  await expect.poll(isOnline).toBe(true)
  await app.command('settings')
  await page.getByRole('button', { name: 'Agents' }).click()
  await page.getByRole('dialog').getByRole('combobox', { name: 'Machine' }).selectOption('dev')
  const card = page.getByRole('listitem', { name: 'Claude Code', exact: true }).last()
  const dialog = page.getByRole('dialog', { name: 'Install the Claude Code adapter' })
  const there = () => globSync('*', { cwd: join(far.home, '.rejoin/data/adapters') })

  await expect(card).toContainText('not installed')
  sshd.isDeaf = true
  await card.getByRole('button', { name: 'Install' }).click()
  await dialog.getByRole('button', { name: 'Continue in background' }).click()
  await card.getByRole('button', { name: 'Show progress' }).click()
  await dialog.getByRole('button', { name: 'Cancel' }).click()
  await expect(dialog).toBeHidden()
  expect(await isOnline()).toBe(true)
  sshd.isDeaf = false
  await app.call('machines.connect', { name: 'dev' })

  sshd.cutAt = sshd.crossed.there + 2e6
  await card.getByRole('button', { name: 'Install' }).click()
  await expect(dialog.getByRole('alert')).toContainText('dev')
  await expect.poll(there).toEqual([])
  await expect.poll(isOnline).toBe(true)
  await dialog.getByRole('button', { name: 'Retry' }).click()
  await expect(card).toContainText(/Ready.*installed by Rejoin/)
  registry.close()
  expect(there()).toEqual(['claude'])
  expect(globSync(join(dataFolderOf(box), '{remote/sending,adapters}/*'))).toEqual([])

  await page.keyboard.press('Escape')
  const chat = await startThere(app, 'claude')
  await chat.send('Hello')
  await chat.finished('From afar.')
})
