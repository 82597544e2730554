import { createHash } from 'node:crypto'
import { appendFileSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expectAccessible } from './support/accessibility.ts'
import { expect, test } from './support/app.ts'
import { chatIn } from './support/chat.ts'
import { dataFolderOf } from './support/launch.ts'
import { gate } from './support/model.ts'
import { numberedTurns, readerIn } from './support/reading.ts'
import { writers } from './support/writers/index.ts'

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
const fingerprint = (path) =>
  `${path} ${statSync(path).mtimeMs} ${createHash('sha1').update(readFileSync(path)).digest('hex')}`
const topOf = async (locator) => (await locator.boundingBox()).y

test('history opens at its end and pages back without moving the line being read', async ({ box, launch }) => {
  const session = writers.claude(box.home, { cwd: box.project, title: 'Long', turns: numberedTurns(300) })
  const { page, transcript, open, text, scrollBy, frames } = readerIn(await launch())
  await open('Long')
  await expect(text('Answer 299')).toBeInViewport()

  const height = () => transcript.evaluate((element) => element.scrollHeight)
  const loaded = await height()
  // The first thing that the reader sees at the top, noted in the very frame that asks for an older page.
  const seen = await transcript.evaluate(async (element) => {
    element.scrollTop = 0
    await new Promise(requestAnimationFrame)
    const row = element.querySelector('[data-row]')
    return { id: row.dataset.row, top: row.getBoundingClientRect().top }
  })
  await expect.poll(height).toBeGreaterThan(loaded * 1.3)
  await frames()
  expect(await topOf(transcript.locator(`[data-row="${seen.id}"]`))).toBeCloseTo(seen.top, 0)

  session.append({ prompt: 'Meanwhile', steps: [{ say: 'Written by a terminal' }] })
  await expect(async () => {
    await scrollBy(-1e6)
    await expect(text('Question 0')).toBeInViewport({ timeout: 100 })
  }).toPass({ intervals: [0] })
  expect(await transcript.locator('[data-row]').count()).toBeLessThan(40)
  await page.getByRole('button', { name: 'Go to the end' }).click()
  await expect(text('Written by a terminal')).toBeInViewport()
})

test('follows a streaming reply, and holds still once the reader scrolls up', async ({ box, model, launch }) => {
  writers.claude(box.home, { cwd: box.project, title: 'Live', turns: numberedTurns(20) })
  const paragraphs = (name) => Array.from({ length: 40 }, (_, index) => `${name} ${index}\n\n`)
  const [second, third] = [gate(), gate()]
  model.add({
    when: 'Go on',
    steps: [
      {
        pace: 5,
        text: [...paragraphs('First'), second.opened, ...paragraphs('Second'), third.opened, ...paragraphs('Third')],
      },
    ],
  })
  const app = await launch()
  const { page, open, text, scrollBy, search, hits, currentMatch } = readerIn(app)
  const chat = chatIn(app)
  await open('Live')
  await scrollBy(-1000)
  await chat.send('Go on, pelican')
  await expect(text('First 39')).toBeInViewport()
  await chat.message.fill('a draft\n'.repeat(8))
  await expect(text('First 39')).toBeInViewport()

  await scrollBy(-300)
  const place = await topOf(text('First 25'))
  second.open()
  await expect(text('Second 39')).toBeAttached()
  expect(await topOf(text('First 25'))).toBe(place)

  await page.getByRole('button', { name: 'Go to the end' }).click()
  third.open()
  await chat.finished('Third 39')
  await expect(text('Third 39')).toBeInViewport()
  await expect(page.locator('[aria-live=polite]').filter({ hasText: 'finished its turn' })).toHaveCount(1)

  await test.step('the new turn is searchable at once, and stays as it is after Disconnect', async () => {
    await search('pelican')
    await hits.filter({ hasText: 'You' }).click()
    await expect.poll(currentMatch).toBe('pelican')
    const before = await topOf(text('Go on, pelican'))
    await chat.button('Disconnect').click()
    await expect(chat.button('Disconnect')).toBeHidden()
    await expect(text('First 0')).toHaveCount(1)
    expect(await topOf(text('Go on, pelican'))).toBe(before)
  })

  await test.step("nothing of the conversation is in Rejoin's own folder", async () => {
    await app.close()
    const words = ['pelican', 'Answer 19', 'Third 39'].flatMap((word) => [
      Buffer.from(word),
      Buffer.from(word, 'utf16le'),
    ])
    expect(
      filesIn(dataFolderOf(box)).filter((path) => words.some((word) => readFileSync(path).includes(word))),
    ).toEqual([])
  })
})

test('search and find go to a hit that is unloaded, collapsed, clipped or nested', async ({ box, launch }) => {
  const hidden = {
    3: [
      { read: 'src/one.ts', content: 'x' },
      { read: 'src/walrus.ts', content: 'x' },
    ],
    40: [{ shell: 'cat log', output: `${'noise\n'.repeat(500)}narwhal deep inside\n${'noise\n'.repeat(500)}` }],
    80: [
      {
        subagent: 'Look around',
        title: 'Scout',
        steps: [{ say: 'ocelot seen by the subagent' }, { say: 'Nothing else.' }],
      },
    ],
    120: [{ say: 'c++ "quoted" 汉字 ÉCOLE early' }],
    290: [{ say: 'c++ "quoted" 汉字 ÉCOLE late' }],
  }
  for (const [age, agent] of ['claude', 'codex', 'dsh'].entries()) {
    const turns = numberedTurns(300, (turn) => hidden[turn] ?? [])
    writers[agent](box.home, { cwd: box.project, title: `By ${agent}`, turns, updatedAt: Date.now() - age * 60_000 })
  }
  const stores = () =>
    ['.claude', '.codex', '.dsh'].flatMap((folder) => filesIn(join(box.home, folder))).map(fingerprint)
  const untouched = stores()
  const app = await launch()
  const { page, listed, search, searchDialog, hits, currentMatch, choose } = readerIn(app)
  await listed('By dsh').waitFor()

  await search('汉')
  await expect(hits).toContainText([/By claude/, /By codex/, /By dsh/])
  await expectAccessible(page)
  await searchDialog.getByRole('combobox', { name: 'Agent' }).selectOption('codex')
  await expect(hits).toHaveText([/By codex.*early/, /late/])
  await searchDialog.getByRole('combobox', { name: 'Agent' }).selectOption('')
  await page.keyboard.press('Escape')

  for (const agent of ['claude', 'codex', 'dsh']) {
    for (const [sought, found] of [
      ['OCELOT', 'ocelot seen by the subagent'],
      ['walrus', /^walrus\.ts/],
    ]) {
      await search(sought)
      await hits.filter({ hasText: `By ${agent}` }).click()
      await expect.poll(currentMatch).toMatch(found)
    }
  }

  await test.step('Enter that comes before the hits opens the first of them', async () => {
    await search('walrus')
    await searchDialog.getByRole('combobox', { name: 'Search all sessions' }).evaluate((field) => {
      document.execCommand('selectAll')
      document.execCommand('insertText', false, 'école late')
      field.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter', bubbles: true }))
    })
    await expect.poll(currentMatch).toBe('ÉCOLE late')
  })

  await search('narwhal')
  await expect(searchDialog).toContainText('Nothing found')
  await searchDialog.getByRole('switch').check()
  await expect(hits).toHaveCount(3)
  await searchDialog.getByRole('combobox', { name: 'Search all sessions' }).press('Enter')
  await expect.poll(currentMatch).toBe('narwhal deep inside')

  await page.keyboard.press('ControlOrMeta+F')
  await page.keyboard.type('école')
  await expect.poll(currentMatch).toBe('ÉCOLE late')
  await expect(page.getByRole('search')).toContainText('2 of 2')
  await page.keyboard.press('Enter')
  await expect.poll(currentMatch).toBe('ÉCOLE early')
  await expectAccessible(page)

  const file = join(box.home, 'export.md')
  await app.answer({ file })
  await choose('By codex', 'Export as Markdown…')
  await expect(page.getByText(`Saved to ${file}`)).toBeVisible()
  expect(readFileSync(file, 'utf8').match(/^Answer \d+$/gm)).toHaveLength(300)
  expect(stores()).toEqual(untouched)
})

test('shows Markdown, diffs and shell calls, clips what is huge, and says what was skipped', async ({
  box,
  launch,
}) => {
  const code = 'export const answer: number = 42'
  const reply = `| Name | Size |\n|---|---|\n| tiny | 1 |\n\n- [x] done\n- [ ] open\n\n\`\`\`ts\n${code}\n\`\`\``
  const lines = (count) => Array.from({ length: count }, (_, index) => `line ${index}`).join('\n')
  writeFileSync(join(box.project, 'a.ts'), '')
  const session = writers.claude(box.home, {
    cwd: box.project,
    title: 'Rich',
    turns: [
      {
        prompt: 'Show me',
        images: [{ mimeType: 'image/gif', data: 'R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==' }],
        steps: [
          { read: 'a.ts', content: 'a' },
          { read: 'b.ts', content: 'b' },
          { edit: 'a.ts', from: 'const a = 1', to: 'const a = 2\nconst b = 3' },
          { shell: 'npm test', output: `${lines(3000)}\n\u001B[31mbroken\u001B[0m`, exitCode: 2 },
          { say: reply },
        ],
      },
    ],
  })
  appendFileSync(session.path, '{"type":"user", damaged\n')
  const heavy = [`\`\`\`js\n${lines(5000)}\n\`\`\`\n\n`, `${'```js\nlet a = 1\n```\n\n'.repeat(300)}The end`]
  writers.claude(box.home, {
    cwd: box.project,
    title: 'Heavy',
    turns: [{ prompt: 'Lots', steps: heavy.map((say) => ({ say })) }],
  })
  const app = await launch()
  const { page, transcript, open, text, line } = readerIn(app)
  await open('Rich')

  await expect(transcript.getByRole('heading', { level: 2, name: 'You said: Show me' })).toBeAttached()
  await expect(line('Image').locator('img')).toHaveJSProperty('naturalWidth', 1)
  await expect(transcript.getByRole('cell', { name: 'tiny' })).toBeVisible()
  await expect(transcript.getByRole('checkbox', { checked: true })).toHaveCount(1)
  await expect(text('export')).toHaveAttribute('style', /token-keyword/)
  await expect(transcript).toContainText(/damaged|skipped/i)
  await line('Copy code').click()
  await expect.poll(app.clipboard).toBe(code)
  await line('Copy message').last().click()
  await expect.poll(app.clipboard).toBe(reply)

  await expect(line(/^Read 2 files/)).toBeVisible()
  await line(/^Edit a\.ts \+2\s?−1/).click()
  await expect(transcript.locator('[data-sign="+"]')).toHaveText(['const a = 2', 'const b = 3'])
  await transcript.getByRole('button', { name: 'a.ts', exact: true }).click()
  await expect.poll(async () => (await app.shown()).revealed).toEqual([join(box.project, 'a.ts')])

  await line(/npm test.*Exit 2/).click()
  await expect(text('broken')).toHaveAttribute('style', /ansi-red/)
  await expect(transcript).not.toContainText('line 5\n')
  await expectAccessible(page)
  await line(/^Show all/).click()
  await expect(page.getByRole('dialog', { name: 'Full text' })).toContainText('line 5')
  await page.keyboard.press('Escape')

  await open('Heavy')
  await expect(text('The end')).toBeInViewport()
  await expect(transcript.locator('pre').last().locator('span').first()).toBeAttached()
  expect(await transcript.locator('pre:has(span)').count()).toBeLessThan(40)
})

test('what an agent or a user wrote stays inert', async ({ box, model, launch }) => {
  const html = `<img src="${model.url}/pixel" onerror="window.hacked=1"><script>window.hacked=1</script>`
  const say = [
    html,
    `![remote](${model.url}/image.png)`,
    '[script](javascript:window.hacked=1) [file](file:///etc/passwd) [web](https://example.com/page)',
  ].join('\n\n')
  const output = `${html}\u001B]0;new title\u0007\u001B]8;;https://example.com\u0007plain\u001B]8;;\u0007\u001B[2J`
  writers.claude(box.home, {
    cwd: box.project,
    title: '<b>Bold</b> title',
    turns: [{ prompt: `Look: ${html}`, steps: [{ shell: `echo '${html}'`, output }, { say }] }],
  })
  const app = await launch()
  const { page, transcript, open, text, line, choose } = readerIn(app)
  const requested = []
  page.on('request', (request) => request.url().startsWith('http') && requested.push(request.url()))
  await open('<b>Bold</b> title')
  await line(/echo/).click()
  await expect(text(html)).toBeVisible()
  await expect(text(`${html}plain`)).toBeVisible()
  await expect(transcript.locator('img, script')).toHaveCount(0)
  await expect(transcript.getByRole('link')).toHaveText(['remote', 'web'])
  await expect(line(/^(script|file)$/)).toHaveCount(0)

  const address = page.url()
  await transcript.getByRole('link', { name: 'web' }).click()
  await expect.poll(async () => (await app.shown()).links).toEqual(['https://example.com/page'])
  const file = join(box.home, 'export.md')
  await app.answer({ file })
  await choose('Bold', 'Export as Markdown…')
  await expect(page.getByText('Saved to')).toBeVisible()
  expect(readFileSync(file, 'utf8').replaceAll(/```.*?```|`.*?`/gs, '')).not.toMatch(
    /(?<!\\)<(img|script|b)|(?<!\\)!\[remote\]\(|(?<!\\)\[script\]\(/,
  )
  expect([page.url(), await page.evaluate(() => window.hacked), requested]).toEqual([address, undefined, []])
})
