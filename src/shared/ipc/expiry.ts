/** Sessions that their agent is about to delete, and keeping them longer. */
import { z } from 'zod'
import type { Expiring } from '../expiry'
import { longest } from '../session'
import { takes } from './declare'

const machine = z.string().max(longest.machine)

export const expiryCalls = {
  /** Of the sessions that are listed so far. */
  'expiry.list': takes(z.object({ machine })).gives<Expiring>(),
  /** Changes the user's settings for the agent, unless they already keep sessions that long. */
  'expiry.extend': takes(
    z.object({ machine, agent: z.string().max(longest.agent), days: z.int().min(1).max(36_500) }),
  ).gives(),
}
