import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { writeLog } from '../../../../../e2e/support/dsh/files'
import { outline, scratchHome } from '../../../../../e2e/support/dsh/home'
import { hasRecordings, loadRecording, recordedNames, recordings } from '../../../../../e2e/support/dsh/recordings'

async function open(name: string) {
  const scratch = scratchHome()
  const { header, rows } = loadRecording(name.endsWith('.jsonl') ? name : `${name}/session.v4.jsonl`)
  writeLog(scratch.home, header, [rows])
  return { ...scratch, ...(await scratch.read(header.id)), header, logged: rows }
}

const calls = (rows) => rows.filter((row) => row.type === 'tool_call')

describe.runIf(hasRecordings)('sessions recorded by dsh', () => {
  test('each has its transcript', async () => {
    let transcripts = ''
    for (const name of recordedNames) {
      const lines = outline((await open(name)).rows).map((line) => `  ${line.slice(0, 36).trim()}\n`)
      transcripts += `${name}\n${lines.join('')}`
    }
    await expect(transcripts).toMatchFileSnapshot('fixtures/recorded-transcripts.txt')
  })

  test.each(recordedNames)('%s gives the same rows however it is framed, encoded and paged', async (name) => {
    const { rows, plan, usage, header, logged } = await open(name)
    for (const packed of [true, false]) {
      const { home, read } = scratchHome()
      const batches = logged.map((row) => [row])
      writeLog(home, header, batches, { packed })
      for (const bytes of [1, 2000]) expect(await read(header.id, bytes)).toMatchObject({ rows, plan, usage })
    }
  })

  test('an edit has its diff, and a read its lines', async () => {
    const [read, edit] = calls((await open('session/fs-edit')).rows)
    const path = '/home/dev/app/config.txt'
    expect(read).toMatchObject({ kind: 'read', paths: [path], output: 'mode=DEBUG\nlevel=info' })
    expect(edit.diffs).toEqual([{ path, oldText: 'mode=DEBUG\nlevel=info', newText: 'mode=RELEASE\nlevel=info' }])
  })

  test('todos and cache hits describe the session', async () => {
    const { plan, usage } = await open('session/todo-write')
    expect(plan.map(({ status }) => status)).toEqual(['in_progress', 'in_progress', 'pending'])
    expect(usage).toMatchObject({ tokens: { input: 154, output: 5, cacheRead: 5760 }, contextUsed: 5919 })
  })

  test('a rejected command and a proposed plan keep what was asked', async () => {
    const [command] = calls((await open('acp/escalation-rejected')).rows)
    expect(command).toMatchObject({ kind: 'execute', approval: 'rejected', command: expect.stringMatching(/^printf/) })
    expect(calls((await open('sdk/plan-review')).rows)[1].prose).toMatch(/^# Revised plan/)
  })

  test('injected context is never the user’s', async () => {
    const { rows } = await open('session/agent-instructions')
    const producers = rows.flatMap((row) => (row.type === 'injected' ? row.producer : []))
    expect(producers).toEqual(['agent-instructions', 'runtime-context', 'agent-instructions', 'agent-instructions'])
  })

  test('an image is fetched from the attachments by its hash, and by nothing else', async () => {
    const { rows, store, home } = await open('sdk/inline-image-prompt')
    const { locator } = rows[0].blocks[1]
    await expect(store.image(undefined, locator)).rejects.toThrow('dsh.imageGone')
    cpSync(join(recordings, 'attachments'), join(home, 'attachments'), { recursive: true })
    const { mimeType, data } = await store.image(undefined, locator)
    expect([mimeType, data.length]).toEqual(['image/png', 69])
    await expect(store.image(undefined, 'sha256:../../x image/png')).rejects.toThrow('dsh.imageGone')
  })

  test('a log of an older dsh is listed with its folder, and says why it is not shown', async () => {
    const { home, store, read } = scratchHome()
    cpSync(join(recordings, 'recorded-v0'), home, { recursive: true })
    const [file] = (await store.scan()).files
    expect(await store.summarize(file)).toMatchObject({ cwd: '/home/dev/my app 工作😀', hint: { key: 'dsh.olderLog' } })
    expect(outline((await read(file.sessionId)).rows)).toEqual(['! dsh.olderLog'])
  })
})
