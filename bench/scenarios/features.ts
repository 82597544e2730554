/** The other features, each on a short session and on the long one. */
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Bench } from '../harness/fixture.ts'
import { transcript } from '../harness/screen.ts'
import { openWindow } from '../harness/window.ts'

const panel = '[role=tabpanel]'

function fillFolder(folder: string, files: number): void {
  for (let index = 0; index < files; index++) {
    const subfolder = join(folder, `part-${Math.floor(index / 100)}`)
    if (index % 100 === 0) mkdirSync(subfolder, { recursive: true })
    writeFileSync(join(subfolder, index === files - 1 ? 'wanted.ts' : `module-${index}.ts`), '')
  }
}

export async function features({ box, store, addSession, runs, record }: Bench) {
  using short = addSession('A short session')
  fillFolder(box.project, 100)
  fillFolder(store.long.cwd, 50_000)
  const sizes = [
    { size: 'short session', folder: '100 files', session: short },
    { size: '2,000 turns', folder: '50,000 files', session: store.long },
  ]

  for (let run = 0; run < runs; run++) {
    await using window = await openWindow(box)
    const { page, time } = window
    const filter = page.getByLabel('Filter sessions')
    const { title } = store.sessions.at(-1)
    record('Filter the list', await time({ selector: '[role=treeitem]', text: title }, () => filter.fill(title)))
    await filter.fill('')

    for (const { size, folder, session } of sizes) {
      const choose = (_, label) => globalThis.native.trayMenu.items.find((item) => item.label.includes(label)).click()
      const fromTray = () => window.electron.evaluate(choose, session.title.slice(0, 15))
      record(`Open from the tray, ${size}`, await time({ selector: transcript, text: session.lastText }, fromTray))

      await window.command('find')
      const find = page.getByRole('textbox', { name: 'Find in session' })
      record(
        `Find, ${size}`,
        await time({ selector: '[role=search] [role=status]', text: '1 of 1' }, () => find.fill(session.lastText)),
      )
      await find.press('Escape')

      const file = join(box.root, `${session.sessionId}.md`)
      await window.answer({ file })
      record(
        `Export, ${size}`,
        await time({ selector: 'body', text: `${session.sessionId}.md` }, () => window.command('export')),
      )

      const message = page.getByRole('textbox', { name: 'Message' })
      record(
        `\`@\` search, ${folder}`,
        await time({ selector: '[role=option]', text: 'wanted.ts' }, () => message.fill('@wanted')),
      )
      await message.fill('')

      const tab = (name: string) => () => page.getByRole('tab', { name }).click()
      record(`Changes tab, ${size}`, await time({ selector: panel, text: 'Show transcript' }, tab('Changes')))
      record(`Context tab, ${size}`, await time({ selector: panel, text: 'Context size and cost' }, tab('Context')))
      await tab('Transcript')()
    }
  }
}
