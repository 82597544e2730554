/** What only the user can decide, and getting out of trouble, with the real adapters. */
import { execFileSync } from 'node:child_process'
import { existsSync, globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expectAccessible } from './support/accessibility.ts'
import { expect, test } from './support/app.ts'
import { chatIn } from './support/chat.ts'
import { dataFolderOf, type RunningApp } from './support/launch.ts'
import { gate } from './support/model.ts'
import type { Sandbox } from './support/sandbox.ts'

test.use({ sandboxOptions: { asking: true } })

/** The processes below the app whose command line matches. */
function processesOf(app: RunningApp, command: RegExp): number[] {
  const lines = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,args='], { encoding: 'utf8' }).trim().split('\n')
  const all = lines.map((line) => ({ line, ids: line.trim().split(/\s+/, 2).map(Number) }))
  const below = (parent) =>
    all.filter(({ ids }) => ids[1] === parent).flatMap((child) => [child, ...below(child.ids[0])])
  return below(app.electron.process().pid).flatMap(({ line, ids }) => (command.test(line) ? ids[0] : []))
}

const agents = [
  { agent: 'claude', planning: 'Mode' },
  { agent: 'codex', planning: /^Collaboration mode$/i },
]

for (const { agent, planning } of agents) {
  test(`${agent}: deciding`, async ({ model, box, launch }) => {
    const made = (name: string) => existsSync(join(box.project, name))
    const app = await launch()
    const chat = chatIn(app)
    const { page, message, request } = chat
    const allow = request.getByRole('button', { name: /^Yes/ }).first()
    await chat.prepare(agent, box.project)
    await chat.exchange('Begin')

    await test.step('no key that was meant for the message approves, and the shortcut does', async () => {
      const rest = gate()
      model.add({
        when: 'Ask me',
        steps: [{ text: ['Soon.', rest.opened], shell: 'touch asked.txt', approval: true }, { text: 'Asked.' }],
      })
      await chat.send('Ask me')
      await expect(chat.transcript).toContainText('Soon.')
      // As soon as the request is drawn, it gets the click and the keys that were already on their way.
      await page.evaluate(() => {
        const watcher = new MutationObserver(() => {
          const button = document.querySelector<HTMLElement>('section [role=group] button[aria-disabled]')
          if (!button) return
          watcher.disconnect()
          button.click()
          dispatchEvent(new KeyboardEvent('keydown', { key: 'Y', code: 'KeyY', ctrlKey: true, shiftKey: true }))
        })
        watcher.observe(document.body, { subtree: true, childList: true })
      })
      rest.open()
      await expect(allow).toBeEnabled()
      await expect(message).toBeFocused()
      for (const key of ['Enter', 'ControlOrMeta+Enter', 'y', '1', 'Space', 'ControlOrMeta+Y'])
        await page.keyboard.press(key)
      await allow.focus()
      await page.keyboard.type('go on')
      await expect(message).toHaveValue('y1 go on')
      await message.clear()
      await expect(allow).toBeEnabled()
      if (agent === 'claude') await expectAccessible(page)
      expect(made('asked.txt')).toBe(false)
      await page.keyboard.press('ControlOrMeta+Shift+Y')
      await chat.finished('Asked.')
      expect(made('asked.txt')).toBe(true)
    })

    await test.step('an edit shows its diff', async () => {
      const file = box.write('project/greet.js', 'say("helo")\n')
      model.add({
        when: 'Fix it',
        steps: [{ edit: 'greet.js', from: 'say("helo")', to: 'say("hello")' }, { text: 'Fixed.' }],
      })
      await chat.send('Fix it')
      await expect(request.locator('[data-sign="-"]')).toHaveText('say("helo")')
      await expect(request.locator('[data-sign="+"]')).toHaveText('say("hello")')
      await chat.answer(/^Yes/)
      await chat.finished('Fixed.')
      expect(readFileSync(file, 'utf8')).toBe('say("hello")\n')
    })

    await test.step('a question is a form', async () => {
      model.add({ when: 'Translate', steps: [{ question: 'Which language?', options: ['English', 'French'] }] })
      await chat.send('Translate')
      await request.getByRole('radio', { name: /^French/ }).check()
      await request.getByRole('textbox').fill('and politely')
      await expect(request.getByRole('button').first()).toBeEnabled()
      if (agent === 'codex') await expectAccessible(page)
      await chat.answer('Submit')
      await expect.poll(() => JSON.stringify(model.requests.at(-1)?.body)).toMatch(/French.{0,200}and politely/)
      await expect(chat.button('Stop')).toBeHidden()
    })

    await test.step("Stop cancels a subagent's request and pauses the queue, and the next prompt works", async () => {
      model.add(
        { when: 'Delegate', steps: [{ subagent: 'Run the errand', title: 'Errand' }] },
        { when: 'Run the errand', steps: [{ shell: 'touch errand.txt', approval: true }] },
      )
      await chat.send('Delegate')
      await expect(request).toContainText('touch errand.txt')
      await expect(request).toContainText('Subagent')
      await chat.send('Afterwards')
      await expect(chat.queue).toHaveCount(1)
      await message.press('Escape')
      await expect(request).toBeHidden()
      await expect(chat.queue).toContainText('Paused')
      await chat.button('Run now').click()
      await chat.finished('You said: Afterwards')
      expect(made('errand.txt')).toBe(false)
    })

    await test.step('plan approval shows the plan', async () => {
      model.add({ when: 'Think first', steps: [{ propose: '# The scheme\n\n1. Dig\n2. Sow' }] })
      await chat.option(planning).selectOption('plan')
      await expect(chat.option(planning)).toHaveValue('plan')
      await chat.send('Think first')
      await expect(request.getByRole('heading', { name: 'The scheme' })).toBeVisible()
      await chat.answer(/^Yes/)
      await expect(chat.option(planning)).not.toHaveValue('plan')
      await expect(chat.button('Stop')).toBeHidden()
    })

    await test.step('a crashed adapter keeps the draft, and reconnects', async () => {
      await message.fill('Half a thought')
      for (const pid of processesOf(app, new RegExp(`${agent}(-agent)?-acp`))) process.kill(pid, 'SIGKILL')
      await expect(chat.listed('Begin')).toContainText('Failed')
      await chat.composer.getByRole('alert').getByRole('button', { name: 'Reconnect' }).click()
      await expect(chat.listed('Begin')).toContainText('Connected')
      await message.press('Enter')
      await chat.finished('You said: Half a thought')
    })
  })
}

test('several sessions at once, Force quit, and a crash of the app', async ({ model, box, launch }) => {
  model.add(
    { when: 'Wait for me', steps: [{ shell: 'touch waited.txt', approval: true }] },
    { when: 'Work on', steps: [{ text: ['Busy', gate().opened] }] },
    // Codex does end a command that is stopped in its first moments.
    { when: 'Serve', steps: [{ shell: 'sleep 0.5; sleep 601; true', approval: true }] },
  )
  const app = await launch()
  let chat = chatIn(app)
  for (const [agent, prompt] of [
    ['claude', 'Wait for me'],
    ['claude', 'Work on'],
    ['codex', 'Serve'],
  ]) {
    await chat.prepare(agent, box.project)
    await chat.send(prompt)
    await expect(chat.transcript).toContainText(prompt)
  }
  await expect(chat.listed('Wait for me')).toContainText('Waiting for you')
  await expect(chat.listed('Work on')).toContainText('Working')

  await test.step('a command that Codex leaves running is shown, and ended', async () => {
    await chat.answer(/^Yes/)
    await expect.poll(() => processesOf(app, /\d sleep 601$/)).toHaveLength(1)
    const [sleeper] = processesOf(app, /\d sleep 601$/)
    await chat.button('Stop').click()
    await expect(chat.composer.getByRole('status')).toContainText('sleep 601')
    await chat.button('Force quit').click()
    await expect(() => expect(() => process.kill(sleeper, 0)).toThrow()).toPass()
    await chat.exchange('Back again')
  })

  await test.step('an agent that ignores Stop is forced, once the user knows who else that interrupts', async () => {
    await chat.listed('Work on').click()
    await expect(chat.transcript).toContainText('Busy')
    process.kill(processesOf(app, /claude-agent-acp/)[0], 'SIGSTOP')
    await chat.button('Stop').click()
    await chat.button('Force quit').click()
    const warning = chat.page.getByRole('dialog', { name: 'This interrupts another session' })
    await expect(warning).toContainText('Wait for me')
    await warning.getByRole('button', { name: 'Force quit' }).click()
    await expect(chat.button('Stop')).toBeHidden()
    await chat.exchange('Awake again')
    expect(existsSync(join(box.project, 'waited.txt'))).toBe(false)
  })

  await test.step('the queue and the draft outlive the app', async () => {
    await chat.send('Work on more')
    await chat.send('Queued up')
    await expect(chat.queue).toHaveText([/Queued up/])
    await chat.message.fill('Typed last')
    await expect.poll(() => storedDrafts(box)).toMatch(/^(?=.*Queued up)(?=.*Typed last)/s)
    await app.kill()
    chat = chatIn(await launch())
    await expect(chat.message).toHaveValue('Queued up\n\nTyped last')
  })
})

function storedDrafts(box: Sandbox): string {
  return globSync(join(dataFolderOf(box), 'drafts/*.json'))
    .map((file) => readFileSync(file, 'utf8'))
    .join()
}
