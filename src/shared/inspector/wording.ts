/** Facts in words, as the Context tab and the command line both say them. */
import type { Translate } from '../locales'
import {
  cacheHit,
  type Cost,
  type CompactionFacts,
  type InstructionFile,
  type Instructions,
  promptSize,
  type TaskStack,
} from './facts'

export function taskCounts({ open, folding, pending }: TaskStack, t: Translate): string {
  const counts = { open: open.length, folding: folding.length, ...pending }
  return (['open', 'folding', 'begin', 'end'] as const)
    .filter((kind) => counts[kind] > 0)
    .map((kind) => t(`inspector.tasks.${kind}`, { count: counts[kind] }))
    .join(' · ')
}

export function instructionsNote(instructions: Instructions, t: Translate): string | undefined {
  if (instructions.status === 'unknown') return undefined
  if (instructions.files.length === 0) return t('inspector.instructions.withdrawn')
  return instructions.partial ? t('inspector.instructions.partial') : undefined
}

export function fileNotes({ inferred, truncated }: InstructionFile, t: Translate): string[] {
  return [
    ...(truncated ? [t('inspector.instructions.truncatedNote')] : []),
    ...(inferred ? [t('inspector.instructions.inferredNote')] : []),
  ]
}

export function compactionTitle({ title, number, turn }: CompactionFacts, t: Translate): string {
  return title ?? t(number === undefined ? 'inspector.compactions.failed' : 'inspector.compactions.untitled', { turn })
}

/** What the compaction's summary cost, where the log says. */
export function summaryCost({ summaryCall, tokens = 0 }: CompactionFacts, t: Translate): string | undefined {
  if (!summaryCall) return undefined
  const { tokens: used, paidAgain } = summaryCall
  return t(paidAgain ? 'inspector.compactions.paidAgainNote' : 'inspector.compactions.costNote', {
    input: promptSize(used),
    uncached: used.input,
    output: used.output,
    percent: percent(summaryCall.cacheHit),
    span: tokens,
  })
}

export function costNotes({ savings, inheritedCalls }: Cost, t: Translate): string[] {
  return [
    ...(savings ? [t('inspector.cost.savingsNote', { ...savings })] : []),
    ...(inheritedCalls > 0 ? [t('inspector.cost.inheritedNote', { count: inheritedCalls })] : []),
  ]
}

/** The session's headline figures. */
export function costFigures({ totals, savings }: Cost, t: Translate): { label: string; value: number; unit?: '%' }[] {
  return [
    { label: t('inspector.cost.calls'), value: totals.calls },
    { label: t('inspector.cost.input'), value: promptSize(totals) },
    { label: t('inspector.cost.cachedShare'), value: percent(cacheHit(totals)), unit: '%' },
    { label: t('inspector.cost.output'), value: totals.output },
    ...(savings ? [{ label: t('inspector.cost.saved'), value: savings.net }] : []),
  ]
}

export function percent(share: number): number {
  return Math.round(share * 1000) / 10
}
