/** What an agent can do, from its answer to `initialize`. */
import type { InitializeResponse } from '@agentclientprotocol/sdk/unstable'
import { z } from 'zod'
import type { Abilities } from '../../../shared/live'

const extension = z.object({ supported: z.literal(true) })

export function capabilitiesOf({ agentCapabilities, _meta }: InitializeResponse) {
  const sessions = agentCapabilities?.sessionCapabilities
  const read = extension.safeParse(_meta?.sessionRead).success
  const abilities = {
    images: agentCapabilities?.promptCapabilities?.image === true,
    steer: extension.safeParse(_meta?.steering).success,
    rename: Boolean(sessions?.title),
    fork: Boolean(sessions?.fork),
    // The points to fork from come with a read.
    forkAtPrompt: Boolean(sessions?.fork) && read,
    reopen: agentCapabilities?.loadSession === true || Boolean(sessions?.resume),
  } satisfies Partial<Abilities>
  return {
    abilities,
    read,
    list: Boolean(sessions?.list),
    load: agentCapabilities?.loadSession === true,
    resume: Boolean(sessions?.resume),
    close: Boolean(sessions?.close),
    loginStatus: Boolean(agentCapabilities?.auth?.status),
  }
}

export type Capabilities = ReturnType<typeof capabilitiesOf>
