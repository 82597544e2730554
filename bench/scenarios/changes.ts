/** Changes beside git itself, in a small and a large repository, and scrolling through a long diff. */
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { createRepository } from '../../e2e/support/project-repository.ts'
import { writers } from '../../e2e/support/writers/index.ts'
import type { Bench } from '../harness/fixture.ts'
import { percentOfCore, untilQuiet } from '../harness/processes.ts'
import { median } from '../harness/report.ts'
import { openWindow } from '../harness/window.ts'

const diff = '[role=group][aria-label=Diff]'
const frameMs = 17
const idleSeconds = 10

const pathOf = (index: number) => `part-${Math.floor(index / 100)}/module-${index}.ts`
const code = (lines: number, word: string) =>
  Array.from({ length: lines }, (_, line) => `export const value${line} = compute('${word}', ${line})\n`).join('')

/** Five changed files, and a new one. */
function project({ box, agent }: Bench, files: number) {
  const cwd = join(box.home, `repository-${files}`)
  const contents = Array.from({ length: files }, (_, index) => [
    pathOf(index),
    index < 5 ? code(80, 'old') : `// ${index % 100}\n`,
  ])
  const repository = createRepository(box, { ...Object.fromEntries(contents), 'a/long.ts': code(10_000, 'old') }, cwd)
  for (let index = 0; index < 5; index++)
    repository.write({ [pathOf(index)]: code(80, 'old').replace("'old', 40", "'edited', 40") })
  repository.write({ 'new.ts': code(20, 'new') })
  const session = { title: `Work on ${files} files`, lastText: 'That is all.' }
  const turns = [{ prompt: 'Change things', steps: [{ say: session.lastText }] }]
  const { path } = writers[agent](box.home, { cwd, title: session.title, turns })
  return {
    ...repository,
    session,
    [Symbol.dispose]: () => [path, cwd].forEach((made) => rmSync(made, { recursive: true })),
  }
}

/** Runs in the page. Goes by small steps and then by leaps, and gives the longest task, or 0 if none was over 50 ms. */
async function scrollThrough(selector: string): Promise<number> {
  const tasks = [0]
  new PerformanceObserver((list) => tasks.push(...list.getEntries().map(({ duration }) => duration))).observe({
    type: 'longtask',
  })
  const element = document.querySelector(selector)
  for (const step of [...Array(120).fill(120), ...Array(60).fill(element.scrollHeight / 60)]) {
    element.scrollBy(0, step)
    await new Promise(requestAnimationFrame)
  }
  await new Promise((resolve) => setTimeout(resolve, 500))
  return Math.max(...tasks)
}

export async function changes(bench: Bench) {
  const { box, runs, record } = bench
  for (const files of [100, 50_000]) {
    using repository = project(bench, files)
    const { git, write, session } = repository
    const size = `${files.toLocaleString('en')} files`
    const gitMs = () => {
      const started = performance.now()
      git('status')
      git('diff')
      return performance.now() - started
    }
    for (let run = 0; run < runs; run++) {
      await using window = await openWindow(box)
      const { page, time, pid } = window
      const tab = (name: string) => page.getByRole('tab', { name })
      const shown = { selector: diff, text: 'edited' }
      const reopen = async () => {
        await page.keyboard.press('ControlOrMeta+N')
        await window.open(session)
        await untilQuiet(pid)
      }
      await reopen()
      const alone = median(Array.from({ length: 5 }, gitMs))
      const goal = `${Math.round(1.5 * alone + frameMs)} ms`
      record(`\`git status\` and \`git diff\`, ${size}`, alone)
      record(
        `Changes by key, first since launch, ${size}`,
        await time(shown, () => page.keyboard.press('ControlOrMeta+2')),
        { goal },
      )
      await reopen()
      record(`Changes by key, ${size}`, await time(shown, () => page.keyboard.press('ControlOrMeta+2')), { goal })
      await reopen()
      record(`Changes by click, ${size}`, await time(shown, () => tab('Changes').click()), { goal })
      await page.keyboard.press('ControlOrMeta+N')
      await window.open(session)
      const atOnce = await time(shown, () => page.keyboard.press('ControlOrMeta+2'))
      record(`Changes by key, the moment that the session has opened, ${size}`, atOnce)

      await untilQuiet(pid)
      record(`Share of a core with Changes open, ${size}`, await percentOfCore(pid, idleSeconds), {
        unit: '%',
        goal: 'under 1%',
      })
      const edit = () => write({ [pathOf(0)]: code(80, 'old').replace("'old', 40", `'edited in run ${run}', 40`) })
      record(`From a write to Changes, ${size}`, await time({ selector: diff, text: `edited in run ${run}` }, edit))

      if (files > 100) continue
      await time({ selector: diff, text: 'value0 ' }, () => write({ 'a/long.ts': code(10_000, 'new') }))
      await untilQuiet(pid)
      record('Longest task over 50 ms, scrolling a 20,000-line diff', await page.evaluate(scrollThrough, diff), {
        goal: 'none',
      })
      git('restore', 'a/long.ts')
    }
  }
}
