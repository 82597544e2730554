import { createInterface } from 'node:readline/promises'
import { hasChanges, type RepairPlan } from '../../shared/doctor'
import type { Translate } from '../../shared/locales'
import { printableLine } from '../../shared/printable'
import { Failure } from '../../shared/problem'
import { applyRepairs, planRepairs } from '../host/doctor/stores'
import type { Command } from './command'
import { sentence } from './output'

/** Only a terminal is asked. Elsewhere the plan is printed, and carried out with `--yes`. */
export const run: Command = async ({ operands: [from = '', to = ''], flags, environment, byAgent, t, out }) => {
  const plans = await planRepairs(environment, { from, to }, byAgent)
  const skipped = plans.flatMap((plan) => plan.skipped)
  const obstacles = plans.flatMap((plan) => plan.obstacles)
  for (const plan of plans.filter(hasChanges)) out.line(describe(plan, t))
  for (const problem of [...skipped, ...obstacles]) out.warn(sentence(problem, t))
  if (obstacles.length > 0) return 1

  if (!plans.some(hasChanges)) out.line(t('doctor.repair.nothing', { from }))
  else if (flags.yes || (out.columns && process.stdin.isTTY && (await confirm(t)))) {
    for (const { sessions, backup } of (await applyRepairs(environment, { from, to }, byAgent)).filter(hasChanges)) {
      out.line(t('doctor.repair.done', { count: sessions.length, backup }))
    }
  } else out.line(t('doctor.repair.notApplied'))
  if (skipped.length > 0) throw new Failure({ key: 'doctor.repair.incomplete' })
  return 0
}

function describe({ agent, sessions, files, backup }: RepairPlan, t: Translate): string {
  return [
    t('doctor.repair.sessions', { agent, count: sessions.length }),
    ...sessions.map(({ id, from, to }) => `  ${printableLine(`${id}  ${from} → ${to}`)}`),
    ...files.map((path) => t('doctor.repair.file', { path })),
    t('doctor.repair.method', { backup }),
  ].join('\n')
}

async function confirm(t: Translate): Promise<boolean> {
  using terminal = createInterface({ input: process.stdin, output: process.stdout })
  // Ctrl+C and Ctrl+D reject.
  return /^y(es)?$/i.test((await terminal.question(t('doctor.repair.ask')).catch(() => '')).trim())
}
