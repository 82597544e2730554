import { ShieldQuestion } from 'lucide-react'
import type { OpenRequest, PermissionOption } from '../../shared/live'
import type { Answer } from '../../shared/ipc/chat'
import type { ToolCall } from '../../shared/items'
import { unmasked } from '../../shared/printable'
import { t } from '../app/preferences'
import { ToolDetails } from '../ui/tool-details'
import { Card } from './card'

/** None of these types or edits text on any platform, nor is one slip away from a key that sends. */
const keysByKind: Partial<Record<PermissionOption['kind'], string>> = {
  allow_once: 'CmdOrCtrl+Shift+Y',
  allow_always: 'CmdOrCtrl+Alt+Shift+Y',
  reject_once: 'CmdOrCtrl+Shift+N',
}

interface Props {
  request: Extract<OpenRequest, { type: 'permission' }>
  agent: string
  more: number
  onAnswer: (answer: Answer) => void
}

export function Permission({ request: { call, options, subagent }, agent, more, onAnswer }: Props) {
  const buttons = options.map((option) => {
    const alike = options.filter(({ kind }) => kind === option.kind)
    // Standing permissions differ too much for one key to pick among them.
    const hasKeys = alike[0] === option && (option.kind !== 'allow_always' || alike.length === 1)
    return {
      label: option.name,
      primary: hasKeys && option.kind === 'allow_once',
      allows: option.kind.startsWith('allow'),
      keys: hasKeys ? keysByKind[option.kind] : undefined,
      onChoose: () => onAnswer({ type: 'option', optionId: option.id }),
    }
  })
  const subject = call.title ?? (call.command ? undefined : call.name)
  return (
    <Card
      icon={ShieldQuestion}
      title={t(`composer.request.${wishOf(call)}`, { agent })}
      aside={subagent === undefined ? undefined : t('composer.request.subagent', { name: subagent })}
      more={more}
      buttons={buttons}
    >
      {subject && subject !== call.command && !call.diffs?.length && call.kind !== 'plan' && (
        <p className="wrap-anywhere text-soft">{subject}</p>
      )}
      <ToolDetails call={{ ...call, command: call.command && unmasked(call.command) }} />
    </Card>
  )
}

function wishOf({ kind, command }: ToolCall) {
  if (kind === 'plan' || kind === 'read' || kind === 'fetch') return kind
  if (kind === 'edit' || kind === 'delete' || kind === 'move') return 'edit'
  return command ? 'execute' : 'other'
}
