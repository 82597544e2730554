/**
 * All that waits for the user in one session. Permissions come one at a time, so that a shortcut has one meaning.
 * So do questions, beside them: one that the agent does not wait for must not hide a permission that it does.
 */
import { ExternalLink } from 'lucide-react'
import type { LiveState } from '../../shared/live'
import type { Answer } from '../../shared/ipc/chat'
import { refOf, sessionKey } from '../../shared/session'
import { call } from '../app/ipc'
import { agentName, t } from '../app/preferences'
import { attempt } from '../composer/drafts'
import { focusBox } from '../composer/focus'
import { Card } from './card'
import { Form } from './form'
import { Permission } from './permission'

export function Requests({ live }: { live: LiveState }) {
  const key = sessionKey(live)
  const agent = agentName(live.agent)
  const lines = Map.groupBy(live.requests, ({ type }) => type === 'permission')
  return [...lines.values()].map(([request, ...others]) => {
    if (!request) return null
    const { id } = request
    const more = others.length
    const onAnswer = (answer: Answer) => {
      focusBox(key)
      void attempt(key, () => call('chat.answer', { ...refOf(live), id, answer }))
    }
    if (request.type === 'form') {
      return <Form key={id} formKey={`${key} ${id}`} request={request} agent={agent} more={more} onAnswer={onAnswer} />
    }
    if (request.type === 'permission') {
      return <Permission key={id} request={request} agent={agent} more={more} onAnswer={onAnswer} />
    }
    const open = async () => {
      await call('system.openLink', request.url)
      onAnswer({ type: 'accept', values: {} })
    }
    return (
      <Card
        key={id}
        icon={ExternalLink}
        more={more}
        title={t('composer.request.url', { agent })}
        buttons={[
          { label: t('composer.request.open'), primary: true, allows: true, onChoose: () => void attempt(key, open) },
          { label: t('composer.request.decline'), onChoose: () => onAnswer({ type: 'decline' }) },
        ]}
      >
        <p className="wrap-anywhere whitespace-pre-wrap">{request.message}</p>
        <p className="font-mono text-code wrap-anywhere text-soft">{request.url}</p>
      </Card>
    )
  })
}
