/** Tokens and cost, added up over one machine's logs. */
import { z } from 'zod'
import { longest } from '../session'
import { type Chart, groupings, tokenKinds, type UsageProgress, type UsageReport } from '../usage'
import { takes } from './declare'

const machine = z.string().max(longest.machine)

const days = z.object({ since: z.iso.date(), until: z.iso.date() })

const filter = days.partial().extend({
  agent: z.string().optional(),
  model: z.string().optional(),
  project: z.string().optional(),
})

export const usageCalls = {
  /**
   * Ends any earlier call, which then gives nothing. Progress carries `id`. Days are those of `timeZone`. The lists are
   * ordered by `measure`, and the chart splits it by `grouping`.
   */
  'usage.report': takes(
    z.object({
      machine,
      id: z.number(),
      timeZone: z.string().max(64),
      filter,
      /** Narrows all but the chart. */
      picked: days.optional(),
      measure: z.enum(['tokens', ...tokenKinds, 'cost']),
      grouping: z.enum(groupings),
    }),
  ).gives<(UsageReport & { chart: Chart }) | undefined>(),
  /** What has been read so far is kept for a while, so the next report carries on from there. */
  'usage.cancel': takes(z.object({ machine })).gives(),
}

export interface UsageEvents {
  'usage.progress': UsageProgress & { id: number }
}
