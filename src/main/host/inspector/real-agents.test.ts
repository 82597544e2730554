/** The readers, on logs that Claude Code and Codex themselves write. */
import { execFile } from 'node:child_process'
import { mkdirSync, renameSync, rmSync, symlinkSync } from 'node:fs'
import { join, relative } from 'node:path'
import { promisify } from 'node:util'
import { expect, onTestFinished, test } from 'vitest'
import { startModel } from '../../../../e2e/support/model.ts'
import { createSandbox } from '../../../../e2e/support/sandbox.ts'
import { compareInstructions } from '../../../shared/inspector/compare'
import { builtInAgent } from '../agents'
import { Pass, usualFiles } from './pass'

async function terminal(agent: string, folder = '') {
  const model = await startModel([
    { when: /summary/i, steps: [{ text: '<summary>All is well.</summary>' }] },
    { when: 'Read it', steps: [{ read: 'sub/a.txt' }] },
  ])
  const box = createSandbox({ model })
  onTestFinished(async () => {
    await model.close()
    box.remove()
  })
  const cwd = join(box.project, folder)
  const source = await builtInAgent(agent).source(box.env)

  /** Runs the agent, and reads the session that it wrote last. */
  async function run(...args: string[]) {
    const running = promisify(execFile)(join(box.bin, agent), args, { env: box.env, cwd })
    running.child.stdin.end()
    await running
    const [{ sessionId }] = (await source.list()).sessions.sort((a, b) => b.modifiedAt - a.modifiedAt)
    const pass = new Pass({ machine: '.', agent, sessionId, cwd }, box.env)
    await pass.advance()
    return pass
  }

  const files = async (pass) =>
    (await pass.instructions()).files.map(({ path, disk, truncated }) =>
      [path ? relative(box.home, path).replace(/projects\/[^/]+/, '…') : '?', disk, ...(truncated ? ['cut'] : [])].join(
        ' ',
      ),
    )
  return { box, run, files }
}

test('Claude Code: files through a change, a compaction and a fork', async () => {
  const { box, run, files } = await terminal('claude')
  box.write('project/AGENTS.md', '\uFEFF# Rules\r\n\r\n<!-- for people -->\r\nTwo spaces.\r\n')
  symlinkSync('AGENTS.md', join(box.project, 'CLAUDE.md'))
  const rule = box.write('project/.claude/rules/style.md', '---\ndescription: Style\n---\nShort names.\n')
  box.write('.claude/CLAUDE.md', 'Be brief.\n')
  box.write('project/sub/CLAUDE.md', 'Nested.\n')
  box.write('project/sub/a.txt', 'a')
  const notes = Array.from({ length: 260 }, (_, index) => `- note ${index}`).join('\n')
  box.write(`.claude/projects/${box.project.replaceAll(/[^a-z\d]/gi, '-')}/memory/MEMORY.md`, notes)

  const first = await run('-p', 'Read it')
  expect(await files(first)).toEqual([
    '.claude/CLAUDE.md unchanged',
    'project/CLAUDE.md unchanged',
    'project/.claude/rules/style.md unchanged',
    '.claude/…/memory/MEMORY.md unchanged cut',
    'project/sub/CLAUDE.md unchanged',
  ])
  const [agents, claude] = compareInstructions(box.project, [await first.instructions()], usualFiles)
  expect([agents.sights, claude.sights]).toEqual([['seen'], ['seen']])
  expect(first.ledger.cost().totals).toMatchObject({ calls: 2, input: 2400 })

  box.write('.claude/CLAUDE.md', 'Be terse.\n')
  rmSync(rule)
  expect(await files(first)).toEqual(
    expect.arrayContaining(['.claude/CLAUDE.md changed', 'project/.claude/rules/style.md missing']),
  )
  expect(await files(await run('-c', '-p', 'Again'))).toEqual([
    'project/CLAUDE.md unchanged',
    '.claude/…/memory/MEMORY.md unchanged cut',
    'project/sub/CLAUDE.md unchanged',
    '.claude/CLAUDE.md unchanged',
  ])

  const compacted = await run('-c', '-p', '/compact')
  expect((await compacted.instructions()).reason).toEqual({ key: 'inspector.unknown.notSinceFold' })
  const { summary, originals } = compacted.ledger.content(compacted.ledger.compactions()[0].id)
  expect(summary).toBe('All is well.')
  // The last reply is preserved beside the summary.
  const spoken = originals.filter(({ type }) => type === 'user' || type === 'message').map(({ text }) => text)
  expect(spoken).toEqual(['Read it', 'Done.', 'Again'])

  await run('-c', '-p', 'Afterwards')
  const fork = await run('-c', '--fork-session', '-p', 'Onwards')
  expect(await files(fork)).toHaveLength(3)
  expect(fork.ledger.cost()).toMatchObject({ inheritedCalls: 1, totals: { calls: 1 } })
  expect(fork.ledger.compactions()).toMatchObject([{ number: 1, inherited: true }])
})

test('Codex: one text, traced to the files that it came from', async () => {
  const { box, run, files } = await terminal('codex', 'packages/app')
  mkdirSync(join(box.project, '.git'))
  box.write('project/packages/app/CLAUDE.md', 'Not for Codex.\n')
  const exec = (...args: string[]) => run('exec', '--skip-git-repo-check', ...args)
  expect((await (await exec('One')).instructions()).reason).toEqual({ key: 'inspector.unknown.noRows' })

  box.write('.codex/AGENTS.md', 'Be brief.\n\n')
  box.write('project/AGENTS.md', '\uFEFFRoot.\r\n\r\nMore.\r\n')
  box.write('project/packages/AGENTS.override.md', 'Middle.\n')
  box.write('project/packages/app/AGENTS.md', `${'Long rule. '.repeat(4000)}\n`)
  const pass = await exec('resume', '--last', 'Two')
  const [user, root, middle] = ['.codex/AGENTS.md', 'project/AGENTS.md', 'project/packages/AGENTS.override.md']
  expect(await files(pass)).toEqual([
    `${user} unchanged`,
    `${root} unchanged`,
    `${middle} unchanged`,
    'project/packages/app/AGENTS.md unchanged cut',
  ])
  expect(pass.ledger.cost().totals.calls).toBe(2)

  const own = box.write('project/packages/app/AGENTS.md', 'Own.\n')
  const later = await exec('resume', '--last', 'Three')
  box.write(root, 'Root.\n')
  expect((await later.instructions()).files[1]).toMatchObject({ text: 'Root.\n\nMore.', disk: 'changed' })
  box.write(root, 'Rewritten.\n')
  expect(await files(later)).toEqual([
    `${user} unchanged`,
    `${root} changed`,
    `${middle} unchanged`,
    'project/packages/app/AGENTS.md unchanged',
  ])
  box.write(relative(box.home, own), 'Rewritten too.\n')
  expect(await files(later)).toEqual([`${user} unchanged`, '? changed'])
  expect(compareInstructions(box.project, [await later.instructions()], usualFiles)[0].sights).toEqual(['unknown'])
})

test.each([
  ['claude', 'CLAUDE.md', ['-p', 'Hello']],
  ['codex', 'AGENTS.md', ['exec', '--skip-git-repo-check', 'Hello']],
])('%s: the files of a folder that has moved are compared in its new place', async (agent, name, args) => {
  const { box, run, files } = await terminal(agent)
  box.write(`project/${name}`, `Rules\n\nBuild in ${box.project}\n`)
  await run(...args)
  const [{ sessionId }] = (await (await builtInAgent(agent).source(box.env)).list()).sessions
  const to = join(box.home, 'moved')
  renameSync(box.project, to)
  box.write(`project/${name}`, 'Another project\n')
  const pass = new Pass({ machine: '.', agent, sessionId, cwd: to, moves: [{ from: box.project, to }] }, box.env)
  await pass.advance()
  expect(await files(pass)).toEqual([`moved/${name} unchanged`])
  box.write(`moved/${name}`, 'Other rules\n')
  expect(await files(pass)).toEqual([`moved/${name} changed`])
})
