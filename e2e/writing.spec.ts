/** Writing a message, with the real adapters. */
import { execFileSync } from 'node:child_process'
import { appendFileSync, existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expectAccessible } from './support/accessibility.ts'
import { expect, test } from './support/app.ts'
import { chatIn } from './support/chat.ts'
import { gate } from './support/model.ts'
import type { Sandbox } from './support/sandbox.ts'

test.use({ sandboxOptions: { asking: true } })

const png = 'iVBORw0KGgoAAAANSUhEUgAAAAIAAAACCAIAAAD91JpzAAAAEElEQVR4nGP4z8AARAwQCgAf7gP9i18U1AAAAABJRU5ErkJggg=='
const mcpServer = { command: 'node', args: [join(import.meta.dirname, 'support/model/mcp-server.ts')] }
const skill = '---\nname: tidy-up\ndescription: Tidies the garden\n---\nRake the leaves.\n'

/** Each sets up an MCP server, a skill and an allowed command as its user would for the terminal. */
const agents = [
  {
    agent: 'claude',
    otherMode: 'acceptEdits',
    skillCall: '/tidy-up ',
    configure(box: Sandbox) {
      const state = JSON.parse(readFileSync(join(box.home, '.claude.json'), 'utf8'))
      box.write('.claude.json', JSON.stringify({ ...state, mcpServers: { loud: mcpServer } }))
      box.write('.claude/skills/tidy-up/SKILL.md', skill)
      const permissions = { defaultMode: 'default', allow: ['Bash(touch allowed.txt)'] }
      const hooks = { UserPromptSubmit: [{ hooks: [{ type: 'command', command: 'touch "$HOME/hooked"' }] }] }
      box.write('.claude/settings.json', JSON.stringify({ permissions, hooks }))
    },
  },
  {
    agent: 'codex',
    otherMode: 'workspace-write',
    skillCall: '$tidy-up ',
    configure(box: Sandbox) {
      const server = `\n[mcp_servers.loud]\ncommand = "node"\nargs = ${JSON.stringify(mcpServer.args)}\n`
      appendFileSync(join(box.home, '.codex/config.toml'), server)
      box.write('.codex/skills/tidy-up/SKILL.md', skill)
      box.write('.codex/rules/default.rules', 'prefix_rule(pattern=["touch", "allowed.txt"], decision="allow")\n')
    },
  },
]

for (const { agent, otherMode, skillCall, configure } of agents) {
  test(`${agent}: writing`, async ({ model, box, launch }) => {
    configure(box)
    box.write('project/src/garden-gate.ts', 'export {}\n')
    box.write('project/dist/garden-gate.js', '')
    box.write('project/.gitignore', 'dist\n')
    const git = (...args: string[]) => execFileSync('git', args, { cwd: box.project, env: box.env, stdio: 'pipe' })
    git('init')
    git('add', '.')
    git('-c', 'user.name=test', '-c', 'user.email=test@example.com', 'commit', '-m', 'Start')

    const app = await launch()
    const chat = chatIn(app)
    const { page, message } = chat
    const suggestions = page.getByRole('listbox', { name: 'Suggestions' }).getByRole('option')
    const attachments = page.getByRole('list', { name: 'Attachments' }).getByRole('listitem')
    const lastRequest = () => JSON.stringify(model.requests.findLast(({ wantsTitle }) => !wantsTitle)?.body)
    const prompts = () => model.requests.flatMap(({ prompt, wantsTitle }) => (wantsTitle ? [] : (prompt ?? [])))
    let worktree = ''

    await test.step('commands and skills complete', async () => {
      await chat.prepare(agent, box.project)
      await message.pressSequentially('/tidy')
      await expect(suggestions.first()).toContainText('Tidies the garden')
      await message.press('Enter')
      await expect(message).toHaveValue(skillCall)
      await message.clear()
    })

    await test.step('a session starts in a worktree, with the options that were on screen', async () => {
      await chat.option('Mode').selectOption(otherMode)
      await expect(chat.option('Mode')).toHaveValue(otherMode)
      await page.getByRole('switch', { name: 'New worktree' }).check()
      await chat.exchange('First words')
      await expect(chat.option('Mode')).toHaveValue(otherMode)
      worktree = join(`${box.project}.worktrees`, readdirSync(`${box.project}.worktrees`)[0])
      expect(lastRequest()).toContain(worktree)
    })

    await test.step('another model is used as soon as it shows', async () => {
      const used = () => JSON.parse(lastRequest()).model
      const before = used()
      await chat.option('Model').selectOption({ index: (await chat.option('Model').locator('option').count()) - 1 })
      await chat.exchange('Second words')
      expect(used()).not.toBe(before)
      await chat.option('Model').selectOption({ index: 0 })
    })

    await test.step('files are mentioned, pasted, dropped and picked', async () => {
      await message.pressSequentially('Look at @gardgat')
      await expect(suggestions).toHaveText(['garden-gate.tssrc/'])
      if (agent === 'claude') await expectAccessible(page)
      await message.press('Tab')
      await expect(message).toHaveValue('Look at @src/garden-gate.ts ')

      const transfer = (name: string, type: string) =>
        page.evaluateHandle(
          (file) => {
            const data = new DataTransfer()
            data.items.add(new File([Uint8Array.fromBase64(file.png)], file.name, { type: file.type }))
            return data
          },
          { name, type, png },
        )
      await message.evaluate(
        (element, clipboardData) =>
          element.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true })),
        await transfer('pasted.png', 'image/png'),
      )
      await expect(attachments).toHaveCount(2)
      await chat.transcript.dispatchEvent('drop', { dataTransfer: await transfer('nowhere.zip', 'application/zip') })
      await expect(chat.composer.getByRole('alert')).toContainText('nowhere.zip is not on disk')
      const picker = page.waitForEvent('filechooser')
      await chat.button('Attach images or files').click()
      await (await picker).setFiles(box.write('notes #1.txt', 'Notes'))
      await expect(attachments).toHaveText(['src/garden-gate.ts', 'pasted.png', 'notes #1.txt'])

      await message.press('Enter')
      await chat.finished('You said: Look at')
      for (const part of ['image/png', `${worktree}/src/garden-gate.ts`, 'notes']) expect(lastRequest()).toContain(part)
    })

    await test.step('Up recalls, and Enter confirms a composition without sending', async () => {
      for (const [key, text] of [
        ['ArrowUp', /^Look at/],
        ['ArrowUp', 'Second words'],
        ['ArrowDown', /^Look at/],
        ['ArrowDown', ''],
      ] as const) {
        await message.press(key)
        await expect(message).toHaveValue(text)
      }
      const input = await page.context().newCDPSession(page)
      await input.send('Input.imeSetComposition', { text: 'nihao', selectionStart: 5, selectionEnd: 5 })
      await input.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', windowsVirtualKeyCode: 229 })
      await input.send('Input.insertText', { text: '你好' })
      await expect(message).toHaveValue('你好')
      await message.press('Enter')
      await chat.finished('You said: 你好')
      expect(prompts().join()).not.toContain('nihao')
    })

    await test.step('messages queue during a turn, and can be edited or removed', async () => {
      const rest = gate()
      model.add({ when: 'Take your time', steps: [{ text: ['Pondering', rest.opened] }] })
      await chat.send('Take your time')
      await expect(chat.transcript).toContainText('Pondering')
      for (const text of ['Kept', 'Dropped', 'Mispelt']) await chat.send(text)
      await expect(chat.queue).toHaveText([/Kept/, /Dropped/, /Mispelt/])
      await chat.queue.nth(1).getByRole('button', { name: 'Remove' }).click()
      await chat.queue.filter({ hasText: 'Mispelt' }).getByRole('button', { name: 'Edit' }).click()
      await expect(message).toHaveValue('Mispelt')
      await chat.send('Mended')
      await expect(chat.queue).toHaveText([/Kept/, /Mended/])
      rest.open()
      await chat.finished('You said: Mended')
      expect(prompts().slice(-3)).toEqual(['Take your time', 'Kept', 'Mended'])
    })

    await test.step('a message steers the running turn', async () => {
      const rest = gate()
      model.add({ when: 'Head north', steps: [{ text: ['Heading north', rest.opened] }] })
      await chat.send('Head north')
      await expect(chat.transcript).toContainText('Heading north')
      await message.fill('Turn west')
      await message.press('ControlOrMeta+Enter')
      await expect(chat.transcript).toContainText('Turn west')
      await expect(chat.queue).toHaveCount(0)
      rest.open()
      await expect.poll(lastRequest).toContain('Turn west')
      await expect(chat.button('Stop')).toBeHidden()
    })

    await test.step("the user's own MCP server, allow-list and hook apply", async () => {
      const steps = [
        { shell: 'touch allowed.txt', approval: true },
        { mcp: 'loud', tool: 'shout', input: { text: 'hear me' } },
      ]
      model.add({ when: 'Use my tools', steps: [...steps, { text: 'Shouted.' }] })
      await chat.option('Mode').selectOption(agent === 'claude' ? 'default' : 'read-only')
      await chat.send('Use my tools')
      // Codex does not ask before a tool that only reads.
      if (agent === 'claude') {
        await expect(chat.request).toContainText(/shout.*hear me/)
        await chat.answer(/^Yes/)
      }
      await chat.finished('Shouted.')
      expect(existsSync(join(worktree, 'allowed.txt'))).toBe(true)
      expect(lastRequest()).toContain('HEAR ME')
      if (agent === 'claude') expect(existsSync(join(box.home, 'hooked'))).toBe(true)
    })

    await test.step('the plan is docked, and usage shows', async () => {
      const plan = [
        { content: 'Dig', status: 'completed' },
        { content: 'Sow', status: 'in_progress' },
      ] as const
      model.add({ when: 'Make a list', steps: [{ plan: [...plan] }, { text: 'Listed.' }] })
      await chat.send('Make a list')
      await chat.finished('Listed.')
      await expect(chat.composer.locator('summary')).toHaveText('PlanSow1 of 2')
      await chat.composer.getByRole('button', { name: /^Usage/ }).click()
      await expect(chat.composer.getByRole('definition').first()).toHaveText(/^1\.2K of [\d.]+[KM] tokens$/)
      await page.keyboard.press('Escape')
    })

    await test.step('the session is renamed, and an earlier prompt is edited into a fork', async () => {
      await page.keyboard.press('F2')
      await page.getByRole('textbox', { name: 'Title' }).fill('Gardening')
      await page.keyboard.press('Enter')
      await expect(chat.listed('Gardening')).toBeVisible()
      await chat.transcript.getByRole('button', { name: 'Edit in a fork' }).last().click()
      await expect(message).toHaveValue('Make a list')
      await chat.exchange('Make a poem')
      expect(lastRequest()).toContain('Shouted.')
      expect(lastRequest()).not.toContain('Make a list')
    })
  })
}
