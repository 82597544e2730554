/** Checking the agents and their stores, and mending them. */
import { z } from 'zod'
import type { RepairPlan, Report } from '../doctor'
import { takes } from './declare'
import { onMachine } from './session-ref'

const folder = z.string().min(1).max(32_768)
const move = onMachine.extend({ from: folder, to: folder })

export const doctorCalls = {
  'doctor.check': takes(onMachine.prefault({})).gives<Report>(),
  /** A plan for each agent that keeps a session's folder in its own files. Changes nothing. */
  'repair.plan': takes(move).gives<RepairPlan[]>(),
  /** Gives what was done, once it has been verified. */
  'repair.apply': takes(move).gives<RepairPlan[]>(),
}
