import { expect, test } from './support/app.ts'
import { allWriters } from './support/writers/index.ts'

test('reads and follows a session in OpenCode’s database', async ({ box, launch }) => {
  const scout = { subagent: 'Find the tables', title: 'Scout', steps: [{ shell: 'ls tables' }, { say: 'Two tables.' }] }
  const turns = [{ prompt: 'Which tides?', steps: [scout, { say: 'Spring and neap.' }] }]
  const session = allWriters.opencode(box.home, { cwd: box.project, title: 'Tides', turns })
  const { page } = await launch()
  await page.getByRole('navigation', { name: 'Sessions' }).getByText('Tides').click()
  const transcript = page.getByRole('log', { name: 'Transcript' })
  await expect(transcript).toContainText('Spring and neap.')
  await transcript.getByText('Scout').click()
  await expect(transcript).toContainText('ls tables')
  session.append({ prompt: 'And when?', steps: [{ say: 'At the full moon.' }] })
  await expect(transcript).toContainText('At the full moon.')
})
