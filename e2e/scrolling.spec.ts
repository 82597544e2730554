import { appendFileSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from './support/app.ts'
import { numberedTurns, readerIn } from './support/reading.ts'
import { writers } from './support/writers/index.ts'

const scout = {
  subagent: 'Look around',
  title: 'Scout',
  steps: Array.from({ length: 30 }, (_, index) => [{ shell: `look ${index}` }, { say: `Seen ${index}` }]).flat(),
}
const withScout = (count, at) => numberedTurns(count, (turn) => (turn === at ? [scout] : []))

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
  await text('Seen 28').evaluate((element) => {
    const count = document.querySelector('[role=search] [role=status]')
    window.sights = new Set()
    const look = () => {
      window.sights.add(
        `${element.isConnected} ${Math.round(element.getBoundingClientRect().top)} ${count.textContent}`,
      )
      requestAnimationFrame(() => setTimeout(look))
    }
    look()
  })
  // A log that is replaced is opened again.
  const log = readFileSync(session.path, 'utf8')
  writeFileSync(`${session.path}.new`, log.replace('Answer 299', 'A new last word').replace('Answer 101', 'Reread 101'))
  renameSync(`${session.path}.new`, session.path)
  await expect(transcript).toContainText('Reread 101')
  await reader.frames()
  expect(await page.evaluate(() => [...window.sights])).toHaveLength(1)
  expect(await reader.markedLine()).toBe('«Seen 28»')
})

test('an opened subagent shows what a terminal adds to its log', async ({ box, launch }) => {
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
