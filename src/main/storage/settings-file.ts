/** The settings as a file is held to them. What would be ignored, such as a misspelt name, is a mistake to report. */
import { join } from 'node:path'
import { z } from 'zod'
import { type Settings, settings } from '../../shared/settings'
import { builtInAgents } from '../host/agents'
import { type Entries, isEntries } from './json-tree'
import { type Reading, readStored } from './read-stored'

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

/** A file can have these as custom agents, from before they were built in. */
const formerPresets = new Set(['opencode', 'gemini', 'copilot'])

/** Makes such an agent's command that of the built-in one. All else that is stored goes by the id, which stays. */
export function upgradeSettings(content: Entries): Entries {
  const { customAgents: listed, commands = {} } = content
  if (!Array.isArray(listed) || !isEntries(commands)) return content
  const moved: Entries = {}
  const others = listed.filter((agent: unknown) => {
    const { id, name: _, ...itsCommand } = isEntries(agent) ? agent : ({} as Entries)
    if (typeof id !== 'string' || !formerPresets.has(id) || id in commands || id in moved) return true
    moved[id] = itsCommand
    return false
  })
  return others.length === listed.length
    ? content
    : { ...content, customAgents: others, commands: { ...commands, ...moved } }
}

/** For the command line, which changes none of the app's files. */
export function readSettings(folder: string): Reading<Settings> {
  return readStored(join(folder, 'settings.json'), settingsFile, upgradeSettings)
}
