/** The settings as a file is held to them. What would be ignored, such as a misspelt name, is a mistake to report. */
import { z } from 'zod'
import { settings } from '../../shared/settings'
import { builtInAgents } from '../host/agents'

const command = settings.shape.commands.unwrap().valueType
const customAgent = settings.shape.customAgents.unwrap().element

const customAgents = z.array(customAgent.strict()).superRefine(
  (agents, context) => {
    const taken = new Set(builtInAgents.map(({ id }) => id))
    for (const [index, agent] of agents.entries()) {
      if (!customAgent.safeParse(agent).success) continue
      if (taken.has(agent.id))
        context.addIssue({ code: 'custom', path: [index, 'id'], message: 'Another agent has this id' })
      taken.add(agent.id)
    }
  },
  { when: ({ value }) => Array.isArray(value) },
)

export const settingsFile = settings
  .extend({ commands: z.record(z.string(), command.strict()).default({}), customAgents: customAgents.default([]) })
  .strict()
