/**
 * What a mode or a folder's trust means differs between releases of an adapter: one Codex adapter's "read-only" could
 * write. So none may be older than the release that was compared with its terminal program.
 */
import type { InitializeResponse } from '@agentclientprotocol/sdk/unstable'
import lessThan from 'semver/functions/lt.js'
import validVersion from 'semver/functions/valid.js'
import type { AgentStatus } from '../../../shared/agents'
import { printableLine } from '../../../shared/printable'
import { Failure } from '../../../shared/problem'
import type { Agent } from '../agents/agent'

export function requireVersion(agent: Agent, source: AgentStatus['source'], { agentInfo }: InitializeResponse): void {
  const { id, package: tested, oldestVersion: oldest = tested?.version } = agent.sameAs ?? agent
  if (!oldest) return
  // The user has named a different program, whose numbers say nothing.
  if (source === 'settings' && !agentInfo?.name.toLowerCase().includes(id)) return
  const version = agentInfo?.version ?? '?'
  if (validVersion(version) && !lessThan(version, oldest)) return
  throw new Failure({
    key: 'permissions.adapterTooOld',
    values: { agent: agent.name, version: printableLine(version), oldest },
    remedies: agent.package ? ['install', 'settings'] : ['settings'],
  })
}
