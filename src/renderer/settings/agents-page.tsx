import { Pencil, Plus } from 'lucide-react'
import { use, useEffect, useState } from 'react'
import { type AgentInfo } from '../../shared/agents'
import { thisMachine } from '../../shared/session'
import type { Command } from '../../shared/settings'
import { afterAsking } from '../app/interrupting'
import { call } from '../app/ipc'
import { OnMachine, useAgents } from '../app/machines'
import { t, usePreferences } from '../app/preferences'
import { Button, IconButton } from '../ui/button'
import { Select } from '../ui/select'
import { useAsync } from '../ui/use-async'
import { AgentCard, AgentList } from './agent-card'
import { CommandForm } from './command-form'
import { freeId } from './command-text'
import { agentPresets, presetCommand } from './presets'
import { changeCommands, changeSettings, useCommands } from './save'

export function AgentsPage() {
  const machine = use(OnMachine)
  const agents = useAgents(machine)
  const [adding, setAdding] = useState(false)
  return (
    <div data-refocus=":scope > button, :scope > section select" className="flex flex-col gap-3">
      <p className="text-soft">{t('settings.agents.intro')}</p>
      <AgentList>
        {agents.map((agent) => (
          <EditableAgent key={agent.id} agent={agent} />
        ))}
      </AgentList>
      {machine !== thisMachine ? null : adding ? (
        <NewAgent onClose={() => setAdding(false)} />
      ) : (
        <Button icon={Plus} className="self-start" onClick={() => setAdding(true)}>
          {t('settings.agents.add')}
        </Button>
      )}
    </div>
  )
}

function EditableAgent({ agent }: { agent: AgentInfo }) {
  const machine = use(OnMachine)
  const { commands, customAgents } = useCommands(machine)
  const [editing, setEditing] = useState(false)
  const { id } = agent
  const custom = customAgents.find((other) => other.id === id)
  const { [id]: override, ...otherCommands } = commands

  function save(command: Command, name: string): void {
    const replaced = customAgents.map((other) => (other === custom ? { id, name, ...command } : other))
    if (custom) changeSettings({ customAgents: replaced })
    else changeCommands(machine, { ...commands, [id]: command })
  }

  const removal = custom
    ? {
        label: t('settings.agents.remove'),
        run: () =>
          void afterAsking(
            (state) => state.agent === id,
            t('settings.agents.remove'),
            () => changeSettings({ customAgents: customAgents.filter((other) => other !== custom) }),
          ),
      }
    : override && { label: t('settings.agents.reset'), run: () => changeCommands(machine, otherCommands) }
  const edit = (
    <IconButton
      icon={Pencil}
      label={t('settings.agents.edit', { agent: agent.name })}
      aria-pressed={editing}
      onClick={() => setEditing(!editing)}
    />
  )
  return (
    <AgentCard agent={agent} actions={edit}>
      {editing && (
        <CommandForm
          name={custom?.name}
          command={custom ?? override}
          removal={removal}
          onSave={save}
          onClose={() => setEditing(false)}
        />
      )}
    </AgentCard>
  )
}

function NewAgent({ onClose }: { onClose: () => void }) {
  const [chosen, setChosen] = useState('')
  const absentAgents = usePreferences((preferences) => preferences.absentAgents)
  const programs = agentPresets.map(({ program }) => program)
  const { value: installed = [] } = useAsync('', () => call('agents.onPath', { programs }))
  const preset = agentPresets.find(({ id }) => id === chosen)
  const absent = absentAgents.find(({ id }) => id === chosen)
  const suggested = preset && presetCommand(preset, installed)
  const offered = [...absentAgents, ...agentPresets].sort((a, b) => a.name.localeCompare(b.name))
  // A built-in agent that has been found meanwhile is in the list above.
  const hasArrived = chosen !== '' && !preset && !absent
  useEffect(() => (hasArrived ? onClose() : undefined), [hasArrived, onClose])

  function add(command: Command, name: string): void {
    const { agents, settings } = usePreferences.getState()
    const id = freeId(
      preset?.id ?? name,
      [...agents, ...absentAgents, ...settings.customAgents].map((agent) => agent.id),
    )
    changeSettings({ customAgents: [...settings.customAgents, { id, name, ...command }] })
  }

  return (
    <section aria-label={t('settings.agents.add')} className="flex flex-col gap-2.5 rounded-xl border px-4 py-3">
      <div className="flex items-center justify-between">
        <h4 className="font-medium">{t('settings.agents.add')}</h4>
        <Select
          label={t('settings.agents.preset')}
          className="w-52"
          value={chosen}
          choices={[
            { value: '', name: t('settings.agents.noPreset') },
            ...offered.map(({ id, name }) => ({ value: id, name })),
          ]}
          onChange={setChosen}
        />
      </div>
      {absent ? (
        <AgentList>
          <EditableAgent key={absent.id} agent={absent} />
        </AgentList>
      ) : (
        <CommandForm
          key={`${chosen} ${suggested?.command}`}
          name={preset?.name ?? ''}
          command={suggested}
          onSave={add}
          onClose={onClose}
        />
      )}
    </section>
  )
}
