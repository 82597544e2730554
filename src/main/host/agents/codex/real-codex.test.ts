/** What is read from the real Codex's log, judged by its adapter, by git and by what its model was sent. */
import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync, rmSync } from 'node:fs'
import { join, relative } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { startModel } from '../../../../../e2e/support/model'
import { responses } from '../../../../../e2e/support/model/responses'
import { startAdapter } from '../../../../../e2e/support/real-adapter'
import { createSandbox } from '../../../../../e2e/support/sandbox'
import { storeOf } from '../../../../../e2e/support/stores'
import { foldRows } from '../../../../shared/fold'
import { changedFiles } from '../../../../shared/inspector/changes'
import { digestRows } from '../../../../shared/inspector/digest'
import { readInstructions } from '../../inspector/pass'
import { codex } from '.'

const patch = (body) => `*** Begin Patch\n${body}\n*** End Patch\n`
const patching = (body) => ({ script: `await tools.apply_patch(${JSON.stringify(patch(body))})` })

/** A step with a `script` is run as it is written. Every request for approval is refused. */
async function start(scenes, modeId, files = {}) {
  const { replies } = responses
  vi.spyOn(responses, 'replies').mockImplementation((action, cwd) =>
    'script' in action ? [{ call: { name: 'exec', input: action.script } }] : replies(action, cwd),
  )
  const model = await startModel(scenes)
  const box = createSandbox({ model })
  for (const [name, text] of Object.entries(files)) box.write(name, text)
  onTestFinished(() => void vi.restoreAllMocks())
  const { adapter, request, transcribe } = await startAdapter(codex, box, model)
  const { sessionId } = await request('session/new', { cwd: box.project, mcpServers: [] })
  const { transcriber, items } = await transcribe(sessionId, 'reject_once')
  await request('session/set_mode', { sessionId, modeId })
  async function send(text) {
    const prompt = [{ type: 'text' as const, text }]
    items.push(transcriber.beginTurn(text, prompt))
    const response = await request('session/prompt', { sessionId, prompt })
    items.push(...transcriber.endTurn(text, response).items)
  }
  const { store, read, summary } = storeOf('codex', box.home)
  const logged = async (bytes?) => (await read(sessionId, bytes)).rows
  return { box, model, adapter, sessionId, store, summary, send, logged, live: () => foldRows(items) }
}

/** Only the log says that a diff reaches the file's end. */
function brief(rows) {
  return rows.flatMap(({ type, kind, command, paths, diffs, text }) =>
    type === 'tool_call'
      ? { kind, command, paths, diffs: diffs?.map(({ endsFile, ...diff }) => diff) }
      : type === 'message'
        ? text
        : [],
  )
}

// Codex stops the turn on a refusal, and logs no more than that.
test('a refused edit is still there when the log is read, and search finds it', async () => {
  const scenes = [{ when: 'Fix', steps: [{ edit: 'a.txt', from: 'old', to: 'new' }] }]
  const { send, live, logged, adapter, store, sessionId } = await start(scenes, 'read-only', {
    'project/a.txt': 'old\n',
  })
  await send('Fix')
  await adapter.stop()
  expect(brief(await logged(1))).toEqual(brief(live()))
  expect((await logged()).filter(({ kind }) => kind)).toMatchObject([{ kind: 'edit', status: 'cancelled' }])
  const file = await store.locate(sessionId)
  const offset = readFileSync(file.path).indexOf('Update File: a.txt')
  expect(await store.itemsAt(file, [offset])).toBeUndefined()
})

test('a slow command stays where it started, and ending it with the session is no new turn', async () => {
  const slow = (file) => ({ shell: `until [ -e ${file} ]; do sleep 0.05; done`, background: true })
  const steps = [slow('go'), slow('never'), { shell: 'echo quick' }, { text: 'Closing.' }]
  const { box, send, live, logged, adapter, summary, sessionId } = await start(
    [{ when: 'Run', steps }],
    'agent-full-access',
  )
  await send('Run')
  await send('Again')
  box.write('project/go', '')
  await expect.poll(async () => (await logged()).filter(({ exitCode }) => exitCode === 0)).toHaveLength(2)
  const { updatedAt } = await summary(sessionId)
  await adapter.stop()
  expect(brief(live())).toHaveLength(5)
  for (const bytes of [1, Infinity]) expect(brief(await logged(bytes))).toEqual(brief(live()))
  expect(await summary(sessionId)).toMatchObject({ updatedAt })
})

test('edits count as git counts them, attached and from the log', async () => {
  const numbers = Array.from({ length: 40 }, (_, index) => `line ${index}\n`).join('')
  const files = { 'long.txt': numbers, 'open.txt': 'one\ntwo', 'gone.txt': 'x\ny\n', 'dashes.txt': '-- a\n' }
  const steps = [
    patching('*** Update File: long.txt\n@@\n-line 2\n+two\n+more\n@@\n-line 30\n*** Delete File: gone.txt'),
    patching('*** Update File: open.txt\n@@\n-two\n+second\n*** Add File: new.txt\n+a\n+\n+b'),
    patching('*** Update File: from.txt\n*** Move to: to.txt\n@@\n-moved line 5\n+five'),
    patching('*** Update File: long.txt\n@@\n-no such line\n+never'),
    { shell: `apply_patch <<'END'\n${patch('*** Update File: dashes.txt\n@@\n--- a\n+++ b')}END` },
  ]
  const { box, send, live, logged, adapter } = await start([{ when: 'Edit', steps }], 'agent-full-access')
  for (const [name, text] of Object.entries(files)) box.write(`project/${name}`, text)
  box.write('project/from.txt', numbers.replaceAll('line', 'moved line'))
  const git = (...words) => execFileSync('git', words, { cwd: box.project, env: box.env }).toString()
  git('init', '-q')
  git('add', '-A')
  const before = git('write-tree').trim()
  await send('Edit')
  await adapter.stop()
  git('add', '-A')
  const expected = git('diff', '--numstat', '--cached', '-M', before).replace('from.txt => ', '').trim().split('\n')
  expect(expected).toHaveLength(6)
  const stored = await logged()
  for (const rows of [live(), stored]) {
    const counts = changedFiles(digestRows(rows), box.project).map(
      ({ added, removed, path }) => `${added}\t${removed}\t${relative(box.project, path)}`,
    )
    expect(counts).toEqual(expected)
  }
  // The adapter says nothing of a patch that does not fit.
  expect(stored.filter(({ status }) => status === 'failed')).toMatchObject([
    { output: expect.stringContaining('no such line') },
  ])
  expect(brief(stored.filter(({ status }) => status !== 'failed'))).toEqual(brief(live()))
})

test.for(['AGENTS.md', 'AGENTS.override.md'])('%s is named when it was sent, whatever is made later', async (name) => {
  const files = { 'project/AGENTS.md': 'Usual rules.\n', [`project/${name}`]: 'Sent rules.\n' }
  const { box, model, send, adapter, sessionId } = await start([], 'read-only', files)
  await send('Hello')
  await adapter.stop()
  const request = JSON.stringify(model.requests.find(({ wantsTitle }) => !wantsTitle).body)
  expect([request.includes('Sent rules.'), request.includes('Usual rules.')]).toEqual([true, false])
  const observed = async () => (await readInstructions({ agent: 'codex', sessionId, cwd: box.project }, box.env)).files
  const override = join(box.project, 'AGENTS.override.md')
  if (!existsSync(override)) box.write('project/AGENTS.override.md', 'Later rules.\n')
  expect(await observed()).toMatchObject([{ path: join(box.project, name), text: 'Sent rules.', disk: 'unchanged' }])
  if (name !== 'AGENTS.md') return
  rmSync(join(box.project, name))
  expect(await observed()).toEqual([{ text: 'Sent rules.', disk: 'changed' }])
})

test('a command shows while it runs in a log that is followed, and its item takes over that row', async () => {
  const shell = 'until [ -e go ]; do sleep 0.05; done'
  const { box, send, live, store, sessionId, logged } = await start(
    [{ when: 'Run', steps: [{ shell }] }],
    'agent-full-access',
  )
  await send('Hello')
  const file = await store.locate(sessionId)
  let { end } = await store.page(file)
  const items = []
  async function followed() {
    const appended = await store.after(file, end)
    items.push(...appended.items)
    end = appended.end
    return foldRows(items).filter(({ type }) => type === 'tool_call')
  }
  const turn = send('Run')
  await expect.poll(followed, { timeout: 10_000 }).toMatchObject([{ command: shell, status: 'running' }])
  box.write('project/go', '')
  await turn
  const { id } = live().find(({ command }) => command)
  await expect.poll(followed).toMatchObject([{ id, status: 'completed' }])
  expect(await followed()).toMatchObject((await logged()).filter(({ command }) => command).map(({ at, ...row }) => row))
})
