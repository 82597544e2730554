import { useAllAgents } from '../app/machines'
import { t } from '../app/preferences'
import { Select } from './select'

interface Props {
  /** Empty for all agents. */
  value: string
  onChange: (agent: string) => void
  quiet?: boolean
}

/** Narrows a list to one agent. */
export function AgentSelect(props: Props) {
  const agents = useAllAgents()
  const choices = [{ value: '', name: t('common.allAgents') }, ...agents.map(({ id, name }) => ({ value: id, name }))]
  return <Select label={t('common.agent')} choices={choices} {...props} />
}
