import { expectAccessible } from './support/accessibility.ts'
import { expect, test } from './support/app.ts'
import { numberedTurns, readerIn } from './support/reading.ts'
import { writers } from './support/writers/index.ts'

const lines = (count, name = 'line') => Array.from({ length: count }, (_, index) => `${name} ${index}`).join('\n')

test('find counts and visits every match, loaded or not, and keeps up with new turns', async ({ box, launch }) => {
  const steps = {
    2: [{ say: 'heron 1, then heron 2' }],
    60: [{ subagent: 'Look', title: 'Scout', steps: [{ say: 'heron 3 and heron 4' }, { say: 'Reported heron 5' }] }],
    198: [{ shell: 'cat log', output: `heron 6\n${lines(500)}\nheron 7\n${lines(500)}\nheron 8` }],
    199: [{ say: `**heron** 9\n\n${lines(80).replaceAll('\n', '\n\n')}\n\n\`\`\`\n${lines(400)}\nheron 10\n\`\`\`` }],
  }
  const turns = numberedTurns(200, (turn) => steps[turn] ?? [])
  const session = writers.claude(box.home, { cwd: box.project, title: 'Birds', turns })
  const { page, open, find, findBar, findCount, markedLine, transcript } = readerIn(await launch())
  await open('Birds')
  await find('heron')
  await expect(findCount).toHaveText('7 of 7')
  await findBar.getByRole('button', { name: 'Tool output and thinking' }).click()
  for (let position = 10; position > 0; position--) {
    await expect(findCount).toHaveText(`${position} of 10`)
    await expect.poll(markedLine).toContain(`«heron» ${position}`)
    await findBar.getByRole('button', { name: 'Earlier match' }).click()
  }
  await findBar.getByRole('button', { name: 'Later match' }).click()

  session.append({ prompt: 'One more heron', steps: [{ say: 'heron again' }] })
  await expect(findCount).toHaveText('1 of 12')
  await expect.poll(markedLine).toContain('«heron» 1')
  await page.keyboard.press('Escape')
  await expect(findBar).toBeHidden()

  await find('heron')
  await transcript.click({ position: { x: 5, y: 5 } })
  await page.keyboard.press('Escape')
  await expect(findBar).toBeHidden()
})

test('every hit is marked and in sight', async ({ box, launch }) => {
  const columns = Array.from({ length: 30 }, (_, index) => `column${index}`)
  const row = (cells) => `| ${cells.join(' | ')} |`
  const file = `${lines(20, 'above')}\nfolded gecko\n${lines(20, 'below')}\n`
  const steps = [
    { read: `${'a-long-folder-name/'.repeat(12)}ibex.ts`, content: 'x' },
    { say: 'Call `jackal()` first, and it is **not** safe.' },
    { say: 'See [the guide](https://example.com/koala) for more.' },
    { edit: 'a.ts', from: `${file}old`, to: `${file}new` },
    { say: [row(columns), row(columns.map(() => '---')), row([...columns.slice(1), 'lemur'])].join('\n') },
    { shell: 'make', output: `${lines(100)}\n\u001B[31mred\u001B[0m marmot\n${lines(100)}` },
    { shell: 'true' },
    { say: 'It ends in new\n\nts begin here. Real newts.' },
    { shell: 'true' },
    { say: '## Otter plan\n\n| left | right |\n|---|---|\n| puffin | quail |' },
  ]
  const turns = [{ prompt: 'Count the zebras', steps }, ...numberedTurns(100)]
  writers.claude(box.home, { cwd: box.project, turns })
  const app = await launch()
  const { page, listed, search, searchDialog, hits, markedLine, findBar, findCount } = readerIn(app)
  await listed('Count the zebras').waitFor()
  await search('zebras')
  await searchDialog.getByRole('switch').check()
  await hits.filter({ hasText: 'Title' }).click()
  await expect.poll(markedLine).toBe('Count the «zebras»')

  for (const [sought, marked] of [
    ['ibex', '/«ibex».ts'],
    ['project/a-long', '«project/a-long»'],
    ['call jackal', '«Call jackal»()'],
    ['`jackal()`', '«`jackal()`»'],
    ['not safe', '«not safe»'],
    ['koala', 'the guide (https://example.com/«koala»)'],
    ['gecko', 'folded «gecko»'],
    ['lemur', '«lemur»'],
    ['marmot', 'red «marmot»'],
    ['newts', 'Real «newts».'],
    ['## otter', '«## Otter» plan'],
    ['puffin | quail', '«puffin | quail»'],
  ]) {
    await search(`"${sought}"`)
    await hits.first().click()
    await expect.configure({ soft: true }).poll(markedLine, { message: sought, timeout: 3000 }).toContain(marked)
  }

  await page.keyboard.press('ControlOrMeta+F')
  const field = findBar.getByRole('textbox')
  await expect(field).toHaveValue('puffin | quail')
  await expect(findCount).toHaveText('1 of 1')
  await field.fill('red marmot')
  await expect.poll(markedLine).toBe('«red marmot»')
  await field.fill('gecko')
  await expect.poll(markedLine).toBe('folded «gecko»')
  await expect(findCount).toHaveText('1 of 1')
})

test('search finds words in any order, best first, filters them, and adds a result to a message', async ({
  box,
  launch,
}) => {
  const day = 24 * 3600 * 1000
  const write = (title, daysAgo, prompt, ...steps) =>
    writers.claude(box.home, {
      cwd: box.project,
      title,
      updatedAt: Date.now() - daysAgo * day,
      turns: [{ prompt, steps }],
    })
  write('Set-up', 0, 'Install postgres', { say: 'There is no deadlock.' })
  write('Slow checkout', 2, 'Why is it slow?', { say: 'Two orders end in a deadlock on the same **Postgres** row.' })
  write('Night job', 10, 'I see a postgres deadlock', { edit: 'job.ts', from: 'a', to: 'b' })
  write('Deadlocks in Postgres', 20, 'Explain', { say: 'Gladly.' })
  write('Backups', 1, 'Dump postgres', { say: 'Done.' })
  const app = await launch()
  const { page, listed, search, searchDialog, hits, markedLine } = readerIn(app)
  await listed('Backups').waitFor()
  await search('postgres deadlock')
  await expect(hits).toContainText(['Deadlocks in Postgres', 'Night job', 'Slow checkout', 'Set-up', 'no deadlock'])
  await expect(hits.nth(2).locator('mark')).toHaveText(['deadlock', 'Postgres'])
  await expectAccessible(page)

  // As in a long search, a better result comes late. It waits until the pointer has left.
  await hits.nth(1).hover()
  await app.electron.evaluate(({ BrowserWindow }) => {
    const matches = [{ source: 'title', before: '', match: 'Latecomer', after: '' }]
    const results = [
      { machine: '.', agent: 'claude', sessionId: 'late', cwd: '', updatedAt: Date.now(), rank: 'title', matches },
    ]
    const progress = JSON.stringify({ id: 1, results, searched: 6, total: 6, done: true })
    BrowserWindow.getAllWindows()[0].webContents.send('event:search.progress', progress)
  })
  await expect(hits.last()).toContainText('Latecomer')
  await expect(hits.nth(1)).toContainText('Night job')
  await page.mouse.move(0, 0)
  await expect(hits.first()).toContainText('Latecomer')

  const filter = (name) => searchDialog.getByRole('combobox', { name })
  await filter('Said by').selectOption('user')
  await expect(hits).toHaveText([/Night job/])
  await filter('Said by').selectOption('anyone')
  await filter('Date').selectOption('between')
  await searchDialog.getByLabel('Last day').fill(new Date(Date.now() - 15 * day).toISOString().slice(0, 10))
  await expect(hits).toHaveText([/Deadlocks in Postgres/])
  await filter('Date').selectOption('7d')
  await expect(hits).toHaveText([/Slow checkout/, /Set-up/, /no deadlock/])
  await hits.first().click()
  await expect.poll(markedLine).toContain('«deadlock» on the same')

  await search('dump')
  await searchDialog.getByRole('button', { name: 'Add to message' }).click()
  await expect(page.getByRole('region', { name: 'Composer' })).toContainText('Backups')
})
