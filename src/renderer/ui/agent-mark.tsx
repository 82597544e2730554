import { agentName, usePreferences } from '../app/preferences'

/** Stands for an agent where its name would take too much room. */
export function AgentMark({ agent }: { agent: string }) {
  const mark = usePreferences(
    ({ agents, absentAgents }) => [...agents, ...absentAgents].find(({ id }) => id === agent)?.mark,
  )
  const name = agentName(agent)
  return (
    <svg role="img" viewBox="0 0 16 16" className="size-3.5 shrink-0 text-faint">
      <title>{name}</title>
      {mark ? (
        <path
          d={mark}
          fill="none"
          stroke="currentColor"
          strokeWidth={1.4}
          strokeLinecap="round"
          strokeLinejoin="round"
        />
      ) : (
        <text aria-hidden x={8} y={13} textAnchor="middle" fontSize={13} fontWeight={600} fill="currentColor">
          {name.match(/./u)?.[0].toUpperCase()}
        </text>
      )}
    </svg>
  )
}
