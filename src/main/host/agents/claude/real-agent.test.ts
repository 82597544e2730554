/** The reader on logs that Claude Code writes through its adapter, judged by git and by the model's requests. */
import { execFileSync } from 'node:child_process'
import { basename, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, test, vi } from 'vitest'
import { claude as agent } from '.'
import { gate, startModel } from '../../../../../e2e/support/model'
import { messages } from '../../../../../e2e/support/model/messages'
import { startAdapter } from '../../../../../e2e/support/real-adapter'
import { createSandbox } from '../../../../../e2e/support/sandbox'
import { storeOf } from '../../../../../e2e/support/stores'
import { foldRows } from '../../../../shared/fold'
import { changedFiles } from '../../../../shared/inspector/changes'
import { digestRows } from '../../../../shared/inspector/digest'
import { Pass } from '../../inspector/pass'

/** A step may also be a call of any tool: `{ call: { name, input } }`. */
const { replies } = { ...messages }
vi.spyOn(messages, 'replies').mockImplementation((action, cwd) =>
  'call' in action ? [action as never] : replies(action, cwd),
)

async function attach(scenes, files = {}) {
  const model = await startModel(scenes)
  const box = createSandbox({ model })
  for (const [name, content] of Object.entries<string>(files)) box.write(`project/${name}`, content)
  const { adapter, request: ask, transcribe } = await startAdapter(agent, box, model)
  const { sessionId } = await ask('session/new', { cwd: box.project, mcpServers: [] })
  const request = (method, params = {}) => ask(method, { sessionId, ...params })
  const { items } = await transcribe(sessionId, 'allow_once')
  await request('session/set_mode', { modeId: 'default' })
  return {
    box,
    model,
    sessionId,
    request,
    say: (text) => request('session/prompt', { prompt: [{ type: 'text', text }] }),
    live: () => foldRows(items),
    async logged() {
      await adapter.stop()
      return (await storeOf('claude', box.home).read(sessionId)).rows
    },
  }
}

test('a prompt sent in mid-turn is a prompt, where the model got it, with its file’s real name', async () => {
  const hold = gate()
  const { box, say, request, live, logged } = await attach([
    { when: 'Build', steps: [{ text: ['Building ', hold.opened, 'now.'], shell: 'echo built' }] },
  ])
  const turn = say('Build')
  await vi.waitUntil(() => live().some(({ type }) => type === 'message'), { timeout: 60_000 })
  const file = { name: '计划 1%.txt', uri: pathToFileURL(join(box.project, '计划 1%.txt')).href }
  const words = { type: 'text', text: 'And the docs' }
  await request('_session/steering', { prompt: [words, { type: 'resource_link', ...file }] })
  hold.open()
  await turn
  const rows = (await logged()).filter(({ type }) => type !== 'injected')
  expect(rows.map(({ type }) => type)).toEqual(['user', 'message', 'tool_call', 'user', 'message'])
  expect(rows[3]).toMatchObject({ blocks: [words, { type: 'file', ...file }] })
})

const numbered = (count: number, line = (index: number) => `line number ${index} of the file`) =>
  Array.from({ length: count }, (_, index) => `${line(index)}\n`).join('')

test('edits count the lines that git counts', async () => {
  const every = (word: string) => (index: number) => (index % 20 ? `plain $& ${index}` : `${word} ${index} ${word}`)
  const files = {
    'large.txt': numbered(500),
    'many.txt': numbered(240, every('old')),
    'many-large.txt': numbered(2400, every('old')),
    'part.txt': 'one two three\nfour\n',
    'crlf.txt': 'a\r\nb\r\nc\r\n',
    'crlf-written.txt': 'a\r\nb\r\nc\r\n',
    'appended.txt': 'a\nb',
    'ended.txt': 'a\n\tb',
    'open.txt': 'a\nb',
    'emptied.txt': 'a\n\nb\n',
    Makefile: 'all:\n  make it\n\tand more\n',
  }
  const { box, model, say, live, logged } = await attach([], files)
  const git = (...args) => execFileSync('git', args, { cwd: box.project, env: box.env, encoding: 'utf8' })
  const everywhere = (name: string) => {
    const input = { file_path: join(box.project, name), old_string: 'old', new_string: 'new', replace_all: true }
    return [{ read: name }, { call: { name: 'Edit', input } }]
  }
  const steps = [
    { read: 'large.txt' },
    { write: 'large.txt', content: files['large.txt'].replace('number 250', 'NUMBER 250') },
    ...everywhere('many.txt'),
    ...everywhere('many-large.txt'),
    { edit: 'part.txt', from: ' two', to: '' },
    { edit: 'crlf.txt', from: 'b', to: 'b\nadded' },
    { edit: 'part.txt', from: 'not there', to: 'never' },
    { read: 'crlf-written.txt' },
    { write: 'crlf-written.txt', content: 'a\r\nB\r\nc\r\n' },
    { edit: 'appended.txt', from: 'b', to: 'b\nc' },
    { read: 'ended.txt' },
    { write: 'ended.txt', content: 'a\n\tb\n' },
    { edit: 'open.txt', from: 'a', to: 'A' },
    { read: 'emptied.txt' },
    { write: 'emptied.txt', content: '' },
    { edit: 'Makefile', from: '  make it', to: '\tmake it' },
    { write: 'new.txt', content: 'a\nb\n' },
  ]
  model.add({ when: 'Edit', steps })
  git('init', '-q')
  git('add', '.')
  await say('Edit')
  git('add', '--intent-to-add', 'new.txt')
  const counted = git('diff', '--numstat').trim().split('\n')
  expect(counted).toHaveLength(12)
  for (const rows of [live(), await logged()]) {
    const changed = changedFiles(digestRows(rows), box.project)
    expect(changed.map(({ added, removed, path }) => `${added}\t${removed}\t${basename(path)}`)).toEqual(counted)
    expect(changed.filter(({ effect }) => effect === 'created')).toHaveLength(1)
    expect(rows.find(({ status }) => status === 'failed').output).toMatch(/^String to replace not found/)
  }
})

test('a notebook’s edits are those of its cells', async () => {
  const cell = (id, source) => ({ id, source, cell_type: 'code', metadata: {}, outputs: [], execution_count: null })
  const cells = [cell('one', ['a = 1\n', 'b = 2']), cell('two', ['gone'])]
  const notebook = JSON.stringify({ cells, metadata: {}, nbformat: 4, nbformat_minor: 5 })
  const { box, model, say, live, logged } = await attach([], { 'n.ipynb': notebook })
  const path = join(box.project, 'n.ipynb')
  const edit = (input) => ({ call: { name: 'NotebookEdit', input: { notebook_path: path, ...input } } })
  const steps = [
    { read: 'n.ipynb' },
    { call: { name: 'ToolSearch', input: { query: 'select:NotebookEdit' } } },
    edit({ cell_id: 'one', new_source: 'a = 1\nb = 3' }),
    edit({ cell_id: 'one', new_source: 'c = 4', edit_mode: 'insert', cell_type: 'code' }),
    edit({ cell_id: 'two', new_source: '', edit_mode: 'delete' }),
  ]
  model.add({ when: 'Edit', steps })
  await say('Edit')
  for (const rows of [live(), await logged()]) {
    expect(rows.flatMap(({ diffs = [] }) => diffs)).toEqual([
      { path, oldText: 'a = 1\nb = 2', newText: 'a = 1\nb = 3' },
      { path, oldText: '', newText: 'c = 4' },
      { path, oldText: 'gone', newText: '' },
    ])
  }
})

test('an instruction file that changes is known as the model was told, and as no more than that', async () => {
  const rules = (name: string) => numbered(90, (index) => `Rule ${index} of ${name}.`)
  const changed = {
    middle: rules('middle').replace('Rule 20 of middle.\n', 'Added.\nAdded too.\n').replace('Rule 60 of middle.\n', ''),
    ends: `${rules('ends').replace('Rule 0 of ends.', 'Changed.')}Last.\n`,
    cut: `${rules('cut').split('Rule 50')[0]}Instead.\n`,
  }
  const folders = Object.keys(changed)
  const scene = { when: 'Read', steps: folders.map((name) => ({ read: `${name}/a.txt` })) }
  const { box, model, sessionId, say, logged } = await attach([scene], { 'CLAUDE.md': 'Top, first.\n' })
  for (const name of folders) {
    box.write(`project/${name}/CLAUDE.md`, rules(name))
    box.write(`project/${name}/a.txt`, 'a')
  }
  await say('Read')
  box.write('project/CLAUDE.md', 'Top, second.\n')
  for (const name of folders) box.write(`project/${name}/CLAUDE.md`, changed[name])
  await say('Again')
  await logged()
  const sent = JSON.stringify(model.requests.findLast(({ prompt }) => prompt === 'Again').body)
  expect(Object.values(changed).flatMap((text) => text.split('\n').filter((line) => !sent.includes(line)))).toEqual([])
  expect(sent).not.toContain('Top, second.')
  const pass = new Pass({ machine: '.', agent: 'claude', sessionId, cwd: box.project }, box.env)
  await pass.advance()
  expect(await pass.instructions()).toMatchObject({
    files: [
      { text: 'Top, first.', disk: 'changed' },
      ...Object.values(changed).map((text) => ({ text, disk: 'unchanged' })),
    ],
  })
})

test('the subagents of a workflow open from the session', async () => {
  const script = "export const meta = { name: 'count', description: 'Count' }\nawait agent('Count the pots')"
  const steps = [
    { call: { name: 'ToolSearch', input: { query: 'select:Workflow' } } },
    { call: { name: 'Workflow', input: { script } } },
  ]
  const { box, sessionId, say } = await attach([{ when: 'Run a workflow', steps }])
  await say('Run a workflow')
  const { read } = storeOf('claude', box.home)
  const replies = async () => {
    const child = (await read(sessionId)).rows.find(({ childSessionId }) => childSessionId)
    return child && (await read(child.childSessionId)).rows.map(({ text }) => text).join()
  }
  await expect.poll(replies, { timeout: 20_000 }).toContain('You said: ')
})
