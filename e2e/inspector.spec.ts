import { execFile } from 'node:child_process'
import { appendFileSync } from 'node:fs'
import { join, relative } from 'node:path'
import { promisify } from 'node:util'
import { AxeBuilder } from '@axe-core/playwright'
import { expect, test } from './support/app.ts'
import { frameOf, headerOf, writeLog } from './support/dsh/files.ts'
import { dataFolderOf, projectFolder } from './support/launch.ts'
import { TaskfoldRows } from './support/dsh/taskfold.ts'
import { trustInRejoin } from './support/trust.ts'
import { writers } from './support/writers/index.ts'

const link = (id: string) => ({ args: [`rejoin://session/${id}`] })
const region = (page, name: string) => page.getByRole('region', { name, exact: true })
const transcript = (page) => page.getByRole('log', { name: 'Transcript' })
const forgottenMark = (page) => page.getByRole('img', { name: 'the model no longer sees this' })

async function expectAccessible(page, name: string) {
  for (const colorScheme of ['dark', 'light']) {
    await page.emulateMedia({ colorScheme })
    await page.screenshot({ path: test.info().outputPath(`${name}-${colorScheme}.png`) })
    const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze()
    expect(violations.map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html).join('\n')}`)).toEqual([])
  }
}

async function send(page, text: string, reply: string) {
  await page.getByRole('textbox', { name: 'Message' }).fill(text)
  await page.getByRole('button', { name: 'Send' }).click()
  await expect(transcript(page).getByRole('paragraph').filter({ hasText: reply })).toBeAttached({ timeout: 30_000 })
  await expect(page.getByRole('button', { name: 'Stop' })).toBeHidden()
}

test('a running taskfold session: its tasks, instructions, folds and cost', async ({ box, launch }) => {
  box.write('project/AGENTS.md', 'Indent with tabs.\n')
  writers.claude(box.home, {
    cwd: box.project,
    title: 'Earlier work',
    turns: [{ prompt: 'Hello', steps: [{ say: 'Hi.' }] }],
  })
  const rows = new TaskfoldRows()
  rows.prompt('Audit the payment code')
  rows.instruct({ 'AGENTS.md': 'Indent with tabs.\n' })
  rows.begin('Audit payments')
  for (let count = 1; count <= 8; count++) rows.work(`grep -r charge part${count}`)
  rows.begin('Check refunds')
  for (let count = 1; count <= 8; count++) rows.work(`cat refund${count}.ts`)
  const path = writeLog(join(box.home, '.dsh'), headerOf({ id: 'audit', cwd: box.project }), [rows.take()])
  const flush = () => appendFileSync(path, frameOf(rows.take()))

  const { page } = await launch(link('audit'))
  const dock = region(page, 'Tasks')
  await expect(dock.getByRole('listitem')).toHaveText(['Audit payments', 'Check refunds'])
  await expect(dock.locator('[aria-current]')).toHaveText('Check refunds')
  await page.getByRole('tab', { name: 'Context' }).click()
  const instructions = region(page, 'Instructions in force')
  await instructions.getByRole('button', { name: 'AGENTS.md Same on disk Observed' }).click()
  await expect(instructions).toContainText('Indent with tabs.')
  await expect(region(page, 'Agents in this folder').getByRole('row')).toHaveText([
    /Claude Code.*dsh/,
    'AGENTS.mdUnknownSeen',
    'CLAUDE.mdUnknownNot seen',
  ])
  box.write('project/AGENTS.md', 'Indent with spaces.\n')
  await expect(instructions).toContainText('Changed on disk since')

  rows.end()
  rows.say('Refunds are sound.')
  flush()
  await expect(dock.getByRole('listitem')).toHaveText(['Audit payments', 'Check refundsfolding…'])
  await expectAccessible(page, 'context')
  await dock.getByRole('button').click()
  await expect(dock).toHaveText('TasksAudit payments1 open · 1 folding')

  rows.fold(11_000)
  rows.work('npm test')
  rows.end()
  rows.say('The audit is complete.')
  rows.fold(16_000, 20_000)
  rows.endTurn()
  rows.prompt('Now the invoices')
  for (let count = 1; count <= 12; count++) rows.work(`cat invoice${count}.ts`)
  rows.endTurn()
  flush()
  await expect(dock).toBeHidden()
  const folds = region(page, 'Folds and compactions')
  await folds.getByRole('button', { name: /#2 Audit payments Paid again/ }).click()
  await expect(folds).toContainText('The work on Audit payments is done.')
  await folds
    .getByRole('button', { name: /#1 Check refunds/ })
    .first()
    .click()
  await folds.getByRole('button', { name: 'bash cat refund3.ts' }).click()
  await expect(folds).toContainText('output of cat refund3.ts')
  await expect(region(page, 'Context size and cost')).toContainText('Saved by folding (estimate)')
  await expectAccessible(page, 'folds')

  await region(page, 'Injected messages').getByRole('switch').check()
  const chart = page.getByRole('slider', { name: 'Context size per model call' })
  await chart.press('Home')
  await expect(chart).toHaveAttribute('aria-valuetext', 'Call 1 · turn 1 · 4,500 tokens · 66.7% cached')
  await chart.press('Enter')
  await expect(transcript(page).getByText('Audit the payment code')).toBeInViewport()
  await expect(transcript(page)).toContainText('agent-instructions')
  await expect(forgottenMark(page).first()).toBeVisible()

  const rejoin = (...args: string[]) =>
    promisify(execFile)(process.execPath, [join(projectFolder, 'out/main/cli.js'), ...args], { env: box.env })
  const { stdout } = await rejoin('show', 'audit', '--context')
  expect(stdout).toContain('AGENTS.md · Observed · Changed on disk since')
  expect(stdout).toContain('#2 Audit payments · about 16,000 tokens')
  const report = JSON.parse((await rejoin('show', 'audit', '--context', '--json')).stdout)
  expect(report.folds.map(({ summaryCall }) => summaryCall.paidAgain)).toEqual([false, true])
})

test('the outline and Changes reach the start of a 2,000-turn session', async ({ box, launch }) => {
  const turns = Array.from({ length: 2000 }, (_, index) => ({
    prompt: `Step ${index + 1} of the migration`,
    steps: [
      index === 0
        ? {
            subagent: 'Write the guide',
            title: 'Guide',
            steps: [{ write: 'docs/guide.md', content: '# Guide\n' }, { say: 'Written.' }],
          }
        : { edit: `src/module${index % 400}.ts`, from: `const version = ${index}`, to: `const version = ${index + 1}` },
      { say: `Finished ${index + 1}.` },
    ],
  }))
  const log = writers.claude(box.home, { cwd: box.project, title: 'Migration', turns })
  const app = await launch(link(log.sessionId))
  const { page } = app
  await page.getByRole('tab', { name: 'Changes' }).click()
  await expect(page.getByRole('heading', { name: '401 files edited' })).toBeVisible()
  expect(await page.getByRole('button', { name: /\.ts/ }).count()).toBeLessThan(40)
  log.append({ prompt: 'One more', steps: [{ write: 'NEWS.md', content: 'Migrated.\n' }] })
  await page.getByRole('button', { name: 'NEWS.md Written' }).click()
  await page.getByRole('button', { name: 'docs/guide.md Written' }).click()
  await page.getByRole('button', { name: 'src/module0.ts 4 edits' }).click()
  await expect(page.getByRole('tabpanel').getByText('const version = 401')).toBeVisible()
  await expectAccessible(page, 'changes')
  await page.getByRole('button', { name: 'Turn 401 Step 401' }).click()
  await expect(transcript(page).getByText('const version = 401')).toBeInViewport()

  await app.command('outline')
  const options = page.getByRole('listbox', { name: 'Results' }).getByRole('option')
  await expect(options.last()).toContainText('2001One more')
  await expect(options.last()).toBeInViewport()
  await expectAccessible(page, 'outline')
  await page.getByRole('combobox', { name: 'Outline of prompts' }).fill('step 199')
  await page.keyboard.press('PageUp')
  await page.keyboard.press('PageUp')
  await page.keyboard.press('Enter')
  await expect(transcript(page).getByText('Step 199 of the migration')).toBeInViewport()

  await page.getByRole('tab', { name: 'Context' }).click()
  await expect(page.getByRole('slider')).toHaveAttribute('aria-valuetext', /turn 2,001/)
  await page.getByRole('slider').hover({ position: { x: 1, y: 60 } })
  await expect(page.getByRole('slider')).toHaveAttribute('aria-valuetext', /turn 12 /)
  await page.getByRole('slider').click({ position: { x: 1, y: 60 } })
  await expect(transcript(page).getByText('Step 12 of the migration')).toBeInViewport()
})

function arrangeTypo(model, box) {
  box.write('project/greet.js', 'helo\n')
  model.add({
    when: 'Fix the typo',
    steps: [{ read: 'greet.js' }, { edit: 'greet.js', from: 'helo', to: 'hello' }, { text: 'Fixed.' }],
  })
}

/** Three turns, whose prompts have local ids, as Changes and the outline show them. */
async function fixTypo(app, agent: string, cwd: string) {
  const { page } = app
  const { value: session } = await app.call('chat.prepare', { agent, cwd })
  await app.call('chat.send', { ...session, blocks: [{ type: 'text', text: 'Hello' }] })
  await app.launchAgain(`rejoin://session/${session.sessionId}?agent=${agent}`)
  await expect(transcript(page).getByRole('paragraph').filter({ hasText: 'You said: Hello' })).toBeVisible()
  await send(page, 'Fix the typo', 'Fixed.')
  await send(page, 'Thanks', 'You said: Thanks')

  await page.getByRole('tab', { name: 'Changes' }).click()
  await page.getByRole('combobox', { name: 'Changes to show' }).selectOption('log')
  await expect(page.getByRole('button', { name: /greet.js 1 edit \+1 ?−1/ })).toBeVisible()
  await page.getByRole('button', { name: 'Turn 2 Fix the typo' }).click()
  await expect(transcript(page).locator('[data-sign]', { hasText: 'hello' })).toBeInViewport()
  await page.getByRole('button', { name: 'Outline of prompts' }).click()
  await expect(page.getByRole('dialog').getByRole('option')).toContainText(['Hello', 'Fix the typo', 'Thanks'])
  await page.keyboard.press('Escape')
  return session
}

test('an agent without a log has Changes and an outline, and unknown instructions', async ({ model, box, launch }) => {
  arrangeTypo(model, box)
  const customAgents = [{ id: 'other', name: 'Other', command: 'claude-agent-acp' }]
  box.write(relative(box.home, join(dataFolderOf(box), 'settings.json')), JSON.stringify({ customAgents }))
  trustInRejoin(box.home, ['other'], [box.project])
  const app = await launch()
  await fixTypo(app, 'other', box.project)
  await app.page.getByRole('tab', { name: 'Context' }).click()
  await expect(region(app.page, 'Instructions in force')).toContainText('UnknownThis session has no log')
})

for (const [agent, rules] of [
  ['claude', 'CLAUDE.md'],
  ['codex', 'AGENTS.md'],
]) {
  test(`${agent}, attached: turns sent from here, a compaction and a fork`, async ({ model, box, launch }) => {
    box.write(`project/${rules}`, 'Keep functions short.\n')
    arrangeTypo(model, box)
    model.add({ when: /summary/i, steps: [{ text: '<summary>The typo was fixed.</summary>' }] })
    const app = await launch()
    const { page } = app
    const session = await fixTypo(app, agent, box.project)

    await page.getByRole('tab', { name: 'Context' }).click()
    await expect(region(page, 'Instructions in force')).toContainText(`${rules}Same on diskObserved`)
    await app.call('chat.send', { ...session, blocks: [{ type: 'text', text: '/compact' }] })
    const folds = region(page, 'Folds and compactions')
    await folds.getByRole('button', { name: /#1 Compaction/ }).click({ timeout: 30_000 })
    await expect(folds).toContainText('The typo was fixed.')
    await expect(folds.getByRole('button', { name: 'Agent Fixed.' })).toBeVisible()
    await folds.getByRole('button', { name: 'Show in transcript' }).click()
    await expect(transcript(page).getByRole('button', { name: 'Context compacted', expanded: true })).toBeInViewport()
    // Codex keeps the prompts in sight, and Claude Code the last reply.
    const marked = transcript(page).locator('[data-index]', { has: forgottenMark(page) })
    await expect(marked.filter({ hasText: 'Fixed.' })).toHaveCount(1)
    await expect(marked.filter({ hasText: 'Fix the typo' })).toHaveCount(agent === 'claude' ? 1 : 0)
    await expect(marked.filter({ hasText: 'You said: Thanks' })).toHaveCount(agent === 'claude' ? 0 : 1)

    await page.getByRole('tab', { name: 'Context' }).click()
    await page.getByRole('slider').press('Home')
    await page.getByRole('slider').press('Enter')
    await expect(transcript(page).getByText('Hello', { exact: true })).toBeInViewport()

    const { value: fork } = await app.call('chat.fork', session)
    await app.launchAgain(`rejoin://session/${fork.sessionId}?agent=${agent}`)
    await expect(page.getByRole('navigation', { name: 'Sessions' }).getByText('Hello')).toHaveCount(2)
    await send(page, 'Onwards', 'You said: Onwards')
    await page.getByRole('tab', { name: 'Context' }).click()
    await expect(region(page, 'Context size and cost')).toContainText(
      /^[^]*Model calls1Input[^]*forked off are left out/,
    )
    await expect(region(page, 'Instructions in force')).toContainText(`${rules}Same on diskObserved`)
  })
}
