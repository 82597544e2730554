/** From the command to the brief on screen, and from `@` to a session among the suggestions. */
import type { Bench } from '../harness/fixture.ts'
import { openWindow } from '../harness/window.ts'

export async function handoff({ box, store, addSession, runs, record }: Bench) {
  using short = addSession('A session to mention')
  for (let run = 0; run < runs; run++) {
    await using window = await openWindow(box)
    const { page, time } = window
    for (const [size, session] of Object.entries({ 'short session': short, '2,000 turns': store.long })) {
      await window.open(session)
      const brief = { selector: 'dialog pre', text: 'How to read the rest' }
      record(`Continue in…, to the brief, ${size}`, await time(brief, () => window.command('continueIn')))
      await page.keyboard.press('Escape')
    }
    const message = page.getByRole('textbox', { name: 'Message' })
    const offered = { selector: '[role=option]', text: short.title }
    record('`@` search for a session', await time(offered, () => message.fill('@session-to-mention')))
    await message.fill('')
  }
}
