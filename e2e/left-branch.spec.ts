import { expect, test } from './support/app.ts'
import { readerIn } from './support/reading.ts'

test('a branch that Claude Code left is folded away, found by search, and opens as a session', async ({
  box,
  launch,
}) => {
  const rows = [
    ['user', 'Plan the beds', null],
    ['assistant', 'Beans go north.', 0],
    ['user', 'Add a pond', 1],
    ['assistant', 'The pond needs a liner.', 2],
    ['user', 'Add a shed', 1],
    ['assistant', 'The shed goes east.', 4],
  ].map(([type, text, parent], index) => ({
    parentUuid: parent === null ? null : `row-${parent}`,
    type,
    message: { id: `message-${index}`, role: type, content: [{ type: 'text', text }] },
    uuid: `row-${index}`,
    cwd: box.project,
  }))
  box.write('.claude/projects/garden/beds.jsonl', rows.map((row) => `${JSON.stringify(row)}\n`).join(''))
  const reader = readerIn(await launch())
  await reader.open('Plan the beds')
  await expect(reader.text('The shed goes east.')).toBeVisible()
  await expect(reader.line(/Add a pond/)).toBeVisible()
  await expect(reader.text('The pond needs a liner.')).toBeHidden()

  await reader.search('liner')
  await expect(reader.hits.first()).toContainText('Other branch')
  await reader.hits.first().click()
  await expect(reader.text('The pond needs a liner.')).toBeVisible()
  await reader.line('Open as a session').click()
  await expect(reader.page.getByRole('heading', { level: 1 })).toHaveText('Add a pond')
  await expect(reader.text('The pond needs a liner.')).toBeVisible()
  await expect(reader.text('The shed goes east.')).toBeHidden()
})
