import { appendFileSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from './support/app.ts'
import { chatIn } from './support/chat.ts'
import { gate } from './support/model.ts'
import { runClaude } from './support/terminal-session.ts'
import { numberedTurns, readerIn } from './support/reading.ts'
import { writers } from './support/writers/index.ts'

const scout = {
  subagent: 'Look around',
  title: 'Scout',
  steps: Array.from({ length: 30 }, (_, index) => [{ shell: `look ${index}` }, { say: `Seen ${index}` }]).flat(),
}
const withScout = (count, at) => numberedTurns(count, (turn) => (turn === at ? [scout] : []))

/** A log that is replaced is opened again. */
function replaceLog(path, from, to) {
  writeFileSync(`${path}.new`, readFileSync(path, 'utf8').replaceAll(from, to))
  renameSync(`${path}.new`, path)
}

/** Notes after every frame where an element is, and what find says. Gives a function that lists what was seen. */
async function watch(locator) {
  const seen = await locator.evaluateHandle((element) => {
    const sights = new Set()
    const look = () => {
      const count = document.querySelector('[role=search] [role=status]')?.textContent
      sights.add(`${element.isConnected} ${Math.round(element.getBoundingClientRect().top)} ${count}`)
      requestAnimationFrame(() => setTimeout(look))
    }
    look()
    return sights
  })
  return () => seen.evaluate((sights) => [...sights])
}

test('each step of the wheel moves the text by just that much', async ({ box, launch }) => {
  const uneven = (turn) => (turn === 115 ? [scout] : [{ say: '- short\n'.repeat(1 + ((turn * 7) % 12)) }])
  writers.claude(box.home, { cwd: box.project, title: 'Long', turns: numberedTurns(120, uneven) })
  const { page, open, line, text, transcript, scrollTo, rowTops, frames } = readerIn(await launch())
  await open('Long')
  await scrollTo(line(/Scout/))
  await line(/Scout/).click()
  await expect(text('Seen 29')).toBeAttached()
  await page.getByRole('button', { name: 'Go to the end' }).click()
  await expect(text('Answer 119')).toBeInViewport()

  await transcript.hover()
  const moves = []
  for (let step = 0; step < 40; step++) {
    const before = await rowTops()
    await page.mouse.wheel(0, -500)
    await expect.poll(rowTops, { intervals: [0] }).not.toEqual(before)
    await frames()
    await frames()
    const after = await rowTops()
    const seen = Object.keys(before).find((id) => id in after)
    moves.push(Math.round(after[seen] - before[seen]))
  }
  expect(moves.filter((move) => !(Math.abs(move - 500) <= 2))).toEqual([])
})

test('Home goes to the start of the session, and End to its end', async ({ box, launch }) => {
  writers.claude(box.home, { cwd: box.project, title: 'Long', turns: numberedTurns(400) })
  const { open, text, transcript } = readerIn(await launch())
  await open('Long')
  await transcript.press('Home')
  await expect(text('Question 0')).toBeInViewport()
  await transcript.press('End')
  await expect(text('Answer 399')).toBeInViewport()
})

test("the reader's place survives a visit elsewhere, and the log being read again", async ({ box, launch }) => {
  const session = writers.claude(box.home, { cwd: box.project, title: 'Long', turns: withScout(300, 100) })
  writers.claude(box.home, { cwd: box.project, title: 'Other', turns: numberedTurns(3) })
  const reader = readerIn(await launch())
  const { page, open, line, text, transcript, search, hits, scrollBy, scrollTo, rowTops, find, findCount } = reader
  await open('Long')
  await search('Seen 28')
  await hits.first().click()
  await expect(text('Seen 28')).toBeInViewport()
  await scrollTo(line('Open as a session'))
  await scrollBy(37)
  const place = await rowTops()

  await line('Open as a session').click()
  await expect(page.getByRole('heading', { level: 1 })).not.toHaveText('Long')
  await page.getByRole('button', { name: /^Back/ }).click()
  await expect.poll(rowTops).toEqual(place)
  await open('Other')
  await open('Long')
  await expect.poll(rowTops).toEqual(place)

  await find('Seen 28')
  await expect(findCount).toHaveText('1 of 1')
  await expect.poll(reader.markedLine).toBe('«Seen 28»')
  const sights = await watch(text('Seen 28'))
  replaceLog(session.path, 'Answer 101', 'Read again 101')
  await expect(transcript).toContainText('Read again 101')
  await reader.frames()
  expect(await sights()).toHaveLength(1)
  expect(await reader.markedLine()).toBe('«Seen 28»')
})

test('the view holds still when the prompt at its top gets its id from the log', async ({ box, model, launch }) => {
  const session = writers.claude(box.home, { cwd: box.project, title: 'Long', turns: numberedTurns(200) })
  model.add({
    when: 'Go on',
    steps: [{ text: [Array.from({ length: 60 }, (_, index) => `Part ${index}\n\n`).join('')] }],
  })
  const app = await launch()
  const { open, text, transcript, frames } = readerIn(app)
  const chat = chatIn(app)
  await open('Long')
  await transcript.press('Home')
  await expect(text('Question 0')).toBeInViewport()
  await chat.send('Go on')
  await chat.finished('Part 59')
  await chat.button('Disconnect').click()
  await expect(chat.button('Disconnect')).toBeHidden()
  await transcript.press('Home')
  await expect(text('Question 0')).toBeInViewport()
  await transcript.press('End')
  await expect(text('Part 59')).toBeInViewport()
  await frames()
  await text('Go on').evaluate((element) => element.scrollIntoView())
  await frames()

  const sights = await watch(text('Part 0'))
  replaceLog(session.path, 'Part 1\\n', 'Reread 1\\n')
  await expect(text('Reread 1')).toBeInViewport()
  await frames()
  expect(await sights()).toHaveLength(1)
})

test('an opened subagent keeps up while Claude Code runs it in a terminal', async ({ box, model, launch }) => {
  const [start, more, end] = [gate(), gate(), gate()]
  model.add({
    when: 'Send a scout',
    steps: [{ text: [start.opened, 'Sending.'], subagent: 'Look about', title: 'Scout' }],
  })
  model.add({
    when: 'Look about',
    steps: [
      { text: 'First look.', shell: 'echo one' },
      { text: [more.opened, 'Second look.'], shell: 'echo two' },
      { text: [end.opened, 'Nothing there.'] },
    ],
  })
  const { listed, line, text, transcript } = readerIn(await launch())
  const outside = runClaude(box, 'Send a scout')
  await listed('Send a scout').click()
  await expect(transcript).toContainText('Send a scout')
  start.open()
  await line(/Subagent/).click()
  await expect(text('First look.')).toBeVisible()
  more.open()
  await expect(text('Second look.')).toBeVisible()
  end.open()
  await outside
})

test('an opened subagent shows what is added to its log after its call has ended', async ({ box, launch }) => {
  const session = writers.claude(box.home, { cwd: box.project, title: 'Live', turns: withScout(1, 0) })
  const { open, line, text } = readerIn(await launch())
  await open('Live')
  await line(/Scout/).click()
  await expect(text('Seen 29')).toBeAttached()

  const folder = join(session.path.replace(/\.jsonl$/, ''), 'subagents')
  const path = join(
    folder,
    readdirSync(folder).find((name) => name.endsWith('.jsonl')),
  )
  const last = JSON.parse(readFileSync(path, 'utf8').trimEnd().split('\n').at(-1))
  const message = { ...last.message, id: 'msg_later', content: [{ type: 'text', text: 'Seen later' }] }
  appendFileSync(
    path,
    `${JSON.stringify({ ...last, parentUuid: last.uuid, uuid: 'later', apiBlockIndex: 0, message })}\n`,
  )
  await expect(text('Seen later')).toBeAttached()
  await expect(text('Seen 0')).toBeAttached()
})
