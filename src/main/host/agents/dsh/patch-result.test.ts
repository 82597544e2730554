import { expect, test } from 'vitest'
import { headerOf, writeLog } from '../../../../../e2e/support/dsh/files'
import { scratchHome } from '../../../../../e2e/support/dsh/home'
import { RowMaker } from '../../../../../e2e/support/dsh/rows'
import { changedFiles } from '../../../../shared/inspector/changes'
import { digestRows } from '../../../../shared/inspector/digest'

const input = `*** Begin Patch
*** Update File: a.txt
@@
-old
+new
*** Delete File: gone.txt
*** Add File: made.txt
+made
*** Update File: from.txt
*** Move to: to.txt
@@
-one
+two
*** End Patch`
const diffs = [
  { path: '/app/a.txt', oldText: 'keep\nold\n', newText: 'keep\nnew\n' },
  { path: '/app/gone.txt', oldText: 'x\ny\n', newText: '' },
  { path: '/app/from.txt', oldText: 'one\nrest\n', newText: '' },
]

async function patched(result) {
  const { home, read } = scratchHome()
  const rows = new RowMaker()
  const call = { id: 'c', name: 'apply_patch', input: { input } }
  rows.startTurn('Patch')
  rows.startStep()
  rows.prompt('Patch')
  rows.reply({ calls: [call] })
  rows.call(call)
  rows.result('c', result)
  writeLog(home, headerOf({ id: 's', cwd: '/app' }), [rows.take()])
  const shown = (await read('s', 1)).rows
  const files = changedFiles(digestRows(shown), '/app')
  return {
    statuses: shown.flatMap(({ status }) => status ?? []),
    changes: files.map(({ path, effect, added, removed }) => `${path} ${effect} +${added} -${removed}`),
  }
}

test('a patch reads as what it did to each file', async () => {
  const text = 'Success. Updated the following files:\nA /app/made.txt\nM /app/a.txt\nM /app/to.txt\nD /app/gone.txt'
  expect(await patched({ text, meta: { diffs, stopped: false } })).toEqual({
    statuses: ['completed'],
    changes: [
      '/app/a.txt edited +1 -1',
      '/app/gone.txt deleted +0 -2',
      '/app/made.txt created +1 -0',
      '/app/to.txt edited +1 -1',
    ],
  })
})

test('a patch that stopped has failed, and only its finished part is a change', async () => {
  const text =
    'Patch stopped after 1 of 4 operations.\nCompleted:\nM /app/a.txt\nFailed:\n- operation 2 (delete /app/gone.txt'
  expect(await patched({ text, meta: { diffs: diffs.slice(0, 1), stopped: true } })).toEqual({
    statuses: ['failed', 'completed'],
    changes: ['/app/a.txt edited +1 -1'],
  })
  expect(await patched({ text: 'Patch rejected', isError: true })).toEqual({ statuses: ['failed'], changes: [] })
})
