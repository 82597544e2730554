import { expect, test } from './support/app.ts'
import { readerIn } from './support/reading.ts'
import { writers } from './support/writers/index.ts'

test('a reply is laid out without contextual alternates, which stall on a long run of brackets', async ({
  box,
  launch,
}) => {
  const turns = [{ prompt: 'Show it', steps: [{ say: 'f(a)(b);'.repeat(10_000) }] }]
  writers.claude(box.home, { cwd: box.project, title: 'Brackets', turns })
  const reader = readerIn(await launch())
  await reader.open('Brackets')
  await expect(reader.transcript.getByText('f(a)(b);')).toHaveCSS('font-variant-ligatures', 'no-contextual')
})

test('a long line of mixed scripts is laid out only where it is read, and find reaches its middle', async ({
  box,
  launch,
}) => {
  const half = 'aक'.repeat(15_000)
  const turns = [{ prompt: 'Show it', steps: [{ say: `${half}heron${half}` }] }]
  writers.claude(box.home, { cwd: box.project, title: 'Scripts', turns })
  const reader = readerIn(await launch())
  await reader.open('Scripts')
  await expect(reader.transcript.getByText('heron')).toHaveCSS('content-visibility', 'auto')
  await reader.find('heron')
  await expect.poll(() => reader.markedLine()).toContain('heron')
})
