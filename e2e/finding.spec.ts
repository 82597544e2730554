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
    await search(sought)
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
