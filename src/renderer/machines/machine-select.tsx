import { thisMachine } from '../../shared/session'
import { useMachines } from '../app/machines'
import { t } from '../app/preferences'
import { Select } from '../ui/select'

interface Props {
  value: string
  onChange: (machine: string) => void
  disabled?: boolean
  quiet?: boolean
  className?: string
}

/** Shows only once there is another machine. */
export function MachineSelect(props: Props) {
  const states = useMachines((machines) => machines.states)
  if (states.size === 0 && props.value === thisMachine) return null
  const others = Array.from(states, ([name, { kind }]) => ({
    value: name,
    name,
    description: kind === 'offline' ? t('machines.isOffline') : undefined,
  }))
  const choices = [{ value: thisMachine, name: t('machines.thisOne') }, ...others]
  return <Select label={t('machines.machine')} choices={choices} {...props} />
}
