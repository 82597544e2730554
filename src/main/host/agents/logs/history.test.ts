/** What holds for the Claude Code and Codex readers alike. */
import fs from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'
import { dirname, join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { outline } from '../../../../../e2e/support/dsh/home'
import { exchange, jsonLines, linesOf, scratchStore } from '../../../../../e2e/support/stores'
import { foldRows } from '../../../../shared/fold'
import { maxRowBytes } from './lines'

const longAgo = Date.parse('2026-01-01')

async function bytesRead(work: () => Promise<unknown>): Promise<number> {
  const reads = vi.spyOn(fs, 'readSync')
  syncBuiltinESMExports()
  onTestFinished(syncBuiltinESMExports)
  await work()
  const total = reads.mock.results.reduce((sum, { value }) => sum + value, 0)
  reads.mockRestore()
  expect(total).toBeGreaterThan(0)
  return total
}

describe.each(['claude', 'codex'] as const)('%s', (agent) => {
  test('any paging, following from any row, and looking up every row give the rows of one read', async () => {
    const { addRecording, store, read } = scratchStore(agent)
    const id = addRecording()
    const whole = await read(id, Infinity)
    for (const bytes of [1, 3000, 50_000]) expect(await read(id, bytes)).toEqual(whole)

    const file = await store.locate(id)
    const offsets = Array.from({ length: file.size / 20 }, (_, index) => index * 20)
    expect(foldRows(await store.itemsAt(file, offsets))).toEqual(whole.rows)
    const raw = await store.rowsAfter(file)
    expect(raw.rows).toHaveLength(linesOf(file.path).length)
    expect(foldRows(raw.rows.flatMap(({ items }) => items))).toEqual(whole.rows)

    const content = fs.readFileSync(file.path)
    fs.truncateSync(file.path)
    const followed = []
    let { end } = await store.page(await store.locate(id))
    for (let written = 0; written < content.length; written += 701) {
      fs.appendFileSync(file.path, content.subarray(written, written + 701))
      const appended = await store.after(file, end)
      followed.push(...appended.items)
      end = appended.end
    }
    // A compaction's summary is logged before its id.
    const bare = (rows) => rows.map(({ summary, at, ...row }) => row)
    expect(bare(foldRows(followed))).toEqual(bare(whole.rows))
    // Each prompt comes once, but for `/compact`, whose place is kept before its own row fills it.
    const isPrompt = ({ type, blocks }) => type === 'user' && blocks[0].text !== '/compact'
    expect(followed.filter(isPrompt)).toEqual(whole.rows.filter(isPrompt))
  })

  test('CRLF, a byte order mark, blank lines, spaces and no last line break change nothing', async () => {
    const { addRecording, store, read, summary } = scratchStore(agent)
    const id = addRecording()
    const { path } = await store.locate(id)
    const seen = async () =>
      JSON.stringify([await summary(id), await read(id, 9000)]).replaceAll(/"locator":"[^"]*"/g, '')
    const clean = await seen()
    const lines = linesOf(path)
    const spaced = lines.map((line) => JSON.stringify(JSON.parse(line), null, 1).replaceAll(/\n */g, ' '))
    for (const text of [`\uFEFF${lines.join('\r\n')}\r\n`, lines.join('\n\n'), spaced.join('\n')]) {
      fs.writeFileSync(path, text)
      expect(await seen()).toBe(clean)
    }
  })

  test('damaged, unknown and half-written rows are named, and the rest shows', async () => {
    const { write, read } = scratchStore(agent)
    const { sessionId, path } = write({ turns: ['One', 'Two', 'Three'].map((prompt) => exchange(prompt)) })
    const lines = linesOf(path)
    const damaged = lines.findIndex((line) => line.includes('Answer to Two'))
    lines.splice(damaged, 1, lines[damaged].slice(0, 90), '{"type":"hologram"}', '{"type":"hologram"}')
    fs.writeFileSync(path, `${jsonLines(lines)}{"type":"us`)
    fs.utimesSync(path, new Date(longAgo), new Date(longAgo))
    for (const bytes of [1, Infinity]) {
      expect(outline((await read(sessionId, bytes)).rows)).toEqual([
        '> One',
        'Answer to One',
        '> Two',
        '! logs.skipped.damaged',
        '! logs.skipped.unknown',
        '> Three',
        'Answer to Three',
        '! logs.skipped.unfinished',
      ])
    }
  })

  test('a row past the limit is skipped without being held in memory', async () => {
    const { write, read } = scratchStore(agent)
    const { sessionId, path, append } = write({ turns: [exchange('Before')] })
    fs.truncateSync(path, fs.statSync(path).size + maxRowBytes + 1)
    fs.appendFileSync(path, '\n')
    append(exchange('After'))
    const allocations = vi.spyOn(Buffer, 'allocUnsafe')
    const { rows } = await read(sessionId)
    const largest = Math.max(...allocations.mock.calls.map(([size]) => size))
    allocations.mockRestore()
    expect(outline(rows)).toEqual([
      '> Before',
      'Answer to Before',
      '! logs.skipped.tooLong',
      '> After',
      'Answer to After',
    ])
    expect(largest).toBeLessThan(100_000)
  })

  test('a log that is cut, replaced or deleted while open is noticed', async () => {
    const { write, store } = scratchStore(agent)
    const { sessionId, path } = write({ turns: [exchange('One'), exchange('Two')] })
    const file = await store.locate(sessionId)
    const { before, end } = await store.page(file, undefined, 1)
    expect(await store.after(file, end)).toEqual({ items: [], end, more: false })
    fs.truncateSync(path, 100)
    expect(await store.after(file, end)).toBe('stale')
    fs.copyFileSync(write({ turns: ['Uno', 'Dos', 'Tres'].map((prompt) => exchange(prompt)) }).path, path)
    expect(await store.after(file, end)).toBe('stale')
    await expect(store.page(file, before)).rejects.toThrow('logs.changed')
    fs.rmSync(path)
    await expect(store.after(file, end)).rejects.toThrow('logs.gone')
    expect(await store.locate(sessionId, path)).toBeUndefined()
  })

  test('empty and foreign files, and a loop of links, are reported and hide no session', async () => {
    const { write, store, summary } = scratchStore(agent)
    const [good, empty, foreign] = [1, 2, 3].map(() => write({ turns: [exchange('Hello')], updatedAt: longAgo }))
    fs.truncateSync(empty.path)
    fs.utimesSync(empty.path, new Date(longAgo), new Date(longAgo))
    fs.writeFileSync(foreign.path, Buffer.alloc(500, 0xfe))
    const loop = join(dirname(dirname(good.path)), 'loop')
    fs.symlinkSync(loop, loop)
    fs.symlinkSync('..', join(dirname(good.path), 'up'))
    const { files, problems } = await store.scan()
    expect(files).toHaveLength(3)
    expect(problems).toContainEqual(expect.objectContaining({ key: 'logs.unreadable', values: { path: loop } }))
    expect(await summary(good.sessionId)).toMatchObject({ cwd: '/code/app', title: 'Hello' })
    await expect(summary(foreign.sessionId)).rejects.toThrow('library.unrecognised')
  })

  test('listing and opening read the same few bytes of a log full of images as of a small one', async () => {
    const { write, store } = scratchStore(agent)
    const data = Buffer.alloc(300_000, 'picture').toString('base64')
    const turn = { ...exchange('Look'), images: [{ mimeType: 'image/png', data }] }
    const costs = []
    for (const length of [4, 40]) {
      const file = await store.locate(write({ title: 'Pictures', turns: Array(length).fill(turn) }).sessionId)
      costs.push(await bytesRead(() => Promise.all([store.summarize(file), store.page(file)])))
      const { items } = await store.page(file)
      expect(JSON.stringify(items).length).toBeLessThan(3000)
      const { locator } = items.find(({ type }) => type === 'user').blocks[1]
      expect(Buffer.from((await store.image(file, locator)).data).toString('base64')).toBe(data)
      for (const bad of ['', '0.7', '../x', `${file.size}.0`])
        await expect(store.image(file, bad)).rejects.toThrow('imageGone')
    }
    expect(costs[1]).toBeLessThan(costs[0] * 1.2)
  })

  test('a summary reads only the ends of a log', async () => {
    const { write, store } = scratchStore(agent)
    const turns = Array(500).fill(exchange('Again', 'word '.repeat(500)))
    const file = await store.locate(write({ title: 'Long', vendorPrompt: 'v'.repeat(80_000), turns }).sessionId)
    expect(await bytesRead(() => store.summarize(file))).toBeLessThan(270_000)
  })

  test('every step of a written session reads back, and its subagent through its own id', async () => {
    const { write, store, read } = scratchStore(agent)
    const plan = [{ content: 'Ship "it"', status: 'in_progress' as const }]
    const steps = [
      { shell: 'npm test', output: 'no', exitCode: 2 },
      { edit: 'a.ts', from: 'old', to: 'new' },
      { plan },
      { subagent: 'Count them.', title: 'Count', steps: [{ say: 'Three.' }] },
    ]
    const { sessionId } = write({
      turns: [
        { prompt: 'Go', steps, compaction: 'So far.' },
        { ...exchange('More'), cancelled: true },
      ],
    })
    const session = await read(sessionId)
    const calls = session.rows.filter(({ type, kind }) => type === 'tool_call' && kind !== 'plan')
    expect(calls).toMatchObject([
      { kind: 'execute', command: 'npm test', status: 'failed', exitCode: 2, startedAt: expect.any(Number) },
      {
        kind: 'edit',
        status: 'completed',
        diffs: [{ path: '/code/app/a.ts', newText: expect.stringMatching(/^new/) }],
      },
      { kind: 'subagent', title: 'Count', prose: 'Count them.', status: 'completed' },
    ])
    expect(outline(session.rows).slice(-4)).toEqual(['~ completed So far.', '> More', 'Answer to More', '= cancelled'])
    expect(session).toMatchObject({ plan, usage: { tokens: { input: 900, output: 240 } } })

    const child = await store.locate(calls[2].childSessionId)
    expect(outline((await read(child.sessionId)).rows)).toEqual(['> Count them.', 'Three.'])
    expect(store.affects(child.path)).toEqual({ sessionId: child.sessionId })
    const { files } = await store.scan()
    expect((await Promise.all(files.map((file) => store.summarize(file)))).filter(Boolean)).toHaveLength(1)
    expect(store.relatedLogs(await store.locate(sessionId))).toEqual([child.path])
    for (const id of ['', '..', `../${sessionId}`, 'a\0b', `${sessionId}:../x`])
      expect(await store.locate(id)).toBeUndefined()
  })
})
