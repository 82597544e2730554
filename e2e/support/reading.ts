/** Reading in the window as a user does. */
import { expect, type Locator } from '@playwright/test'
import { chatIn } from './chat.ts'
import type { RunningApp } from './launch.ts'

export function readerIn(app: RunningApp) {
  const { page } = app
  const { transcript, listed } = chatIn(app)
  const rail = page.getByRole('navigation', { name: 'Sessions' })
  const searchDialog = page.getByRole('dialog', { name: 'Search all sessions' })
  const findBar = page.getByRole('search')
  const frames = () =>
    page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))))
  return {
    page,
    rail,
    transcript,
    listed,
    searchDialog,
    hits: searchDialog.getByRole('listbox', { name: 'Results' }).getByRole('option'),
    text: (text: string | RegExp) => transcript.getByText(text, { exact: true }),
    /** A collapsed line of the transcript. */
    line: (name: string | RegExp) => transcript.getByRole('button', { name }),
    frames,
    async open(title: string) {
      await listed(title).click()
      await expect(page.getByRole('heading', { level: 1 })).toHaveText(title)
      await transcript.waitFor()
    },
    /** Chooses from the menu of a session in the rail. */
    async choose(title: string, menu: string) {
      await app.answer({ menu })
      await listed(title).click({ button: 'right' })
    },
    async search(text: string) {
      await page.keyboard.press('ControlOrMeta+Shift+F')
      await searchDialog.getByRole('combobox', { name: 'Search all sessions' }).fill(text)
      await expect(searchDialog.getByRole('status')).toHaveText(/^[\d,]+ sessions?$/)
    },
    findBar,
    findCount: findBar.getByRole('status'),
    async find(text: string) {
      await page.keyboard.press('ControlOrMeta+F')
      await findBar.getByRole('textbox').fill(text)
    },
    /** Scrolls up until something is drawn, and then brings it to the middle. */
    async scrollTo(locator: Locator) {
      while ((await locator.count()) === 0) {
        await transcript.evaluate((element) => element.scrollBy(0, -400))
        await frames()
      }
      await locator.evaluate((element) => element.scrollIntoView({ block: 'center' }))
      await frames()
    },
    /** Where each row that is in sight starts, from the top of the transcript. */
    rowTops: () =>
      transcript.evaluate((element) => {
        const view = element.getBoundingClientRect()
        const rows = [...element.querySelectorAll('[data-row]')].map((row) => [row, row.getBoundingClientRect()])
        const inSight = rows.filter(([, { top, bottom }]) => bottom > view.top + 1 && top < view.bottom - 1)
        return Object.fromEntries(inSight.map(([row, { top }]) => [row.dataset.row, Math.round(top - view.top)]))
      }),
    /** The line that holds the current match, with the match in «», if nothing covers or cuts off either of its ends. */
    markedLine: () =>
      transcript.evaluate(() => {
        const [range] = CSS.highlights.get('current-match') ?? []
        const boxes = [...(range?.getClientRects() ?? [])].filter(({ width }) => width > 0)
        if (boxes.length === 0) return ''
        const line = range.startContainer.parentElement.closest('p, pre, td, li, div, button')
        const ends = [
          [boxes[0].left + 1, boxes[0].top + 4],
          [boxes.at(-1).right - 1, boxes.at(-1).bottom - 4],
        ]
        if (!ends.every(([x, y]) => line.contains(document.elementFromPoint(x, y)))) return ''
        const [before, after] = [new Range(), new Range()]
        before.setStart(line, 0)
        before.setEnd(range.startContainer, range.startOffset)
        after.selectNodeContents(line)
        after.setStart(range.endContainer, range.endOffset)
        return `${before.toString().split('\n').at(-1)}«${(range as Range).toString()}»${after.toString().split('\n')[0]}`
      }),
    async scrollBy(pixels: number) {
      await transcript.evaluate((element, by) => element.scrollBy(0, by), pixels)
      await frames()
    },
    /** The text of the match that search or find has gone to, if it is in view. */
    currentMatch: () =>
      transcript.evaluate((element) => {
        const [range] = CSS.highlights.get('current-match') ?? []
        const [place, view] = [range?.getBoundingClientRect(), element.getBoundingClientRect()]
        const inView = place && place.height > 0 && place.top >= view.top && place.bottom <= view.bottom
        return inView ? range.startContainer.nodeValue.slice(range.startOffset).split('\n')[0] : undefined
      }),
  }
}

/** `count` turns, each told apart by its number. `more` gives a turn's further steps. */
export function numberedTurns(count: number, more = (_turn: number) => []) {
  return Array.from({ length: count }, (_, turn) => ({
    prompt: `Question ${turn}`,
    steps: [
      ...more(turn),
      { shell: `step ${turn}`, output: 'some output\n'.repeat(200) },
      { say: `Answer ${turn}\n\n${'Words that fill a line or two. '.repeat(1 + (turn % 9))}` },
    ],
  }))
}
