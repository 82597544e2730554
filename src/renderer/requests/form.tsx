/** A question from the agent or one of its MCP servers. The browser checks the values against the fields' limits. */
import { MessageCircleQuestion } from 'lucide-react'
import { useRef, useState } from 'react'
import type { FormField, OpenRequest } from '../../shared/live'
import type { Answer } from '../../shared/ipc/chat'
import { t } from '../app/preferences'
import { isEnter } from '../ui/list-keys'
import { Card } from './card'
import { Field, type FieldValue } from './field'

type Entries = Record<string, FieldValue | undefined>

/** What has been filled in, so that a look at another session does not lose it. It may be secret, so it is never stored. */
const unfinished = new Map<string, Entries>()

interface Props {
  /** Unique among all sessions. */
  formKey: string
  request: Extract<OpenRequest, { type: 'form' }>
  agent: string
  more: number
  onAnswer: (answer: Answer) => void
}

export function Form({ formKey, request: { message, description, fields }, agent, more, onAnswer }: Props) {
  const form = useRef<HTMLFormElement>(null)
  const [entries, setEntries] = useState(() => unfinished.get(formKey) ?? initialEntries(fields))
  const finish = (answer: Answer) => {
    unfinished.delete(formKey)
    onAnswer(answer)
  }
  const submit = () => form.current?.reportValidity() && finish({ type: 'accept', values: valuesOf(fields, entries) })
  return (
    <Card
      icon={MessageCircleQuestion}
      title={t('composer.request.question', { agent })}
      more={more}
      buttons={[
        { label: t('composer.request.submit'), primary: true, onChoose: submit },
        { label: t('composer.request.decline'), onChoose: () => finish({ type: 'decline' }) },
      ]}
    >
      <p className="text-prose wrap-anywhere whitespace-pre-wrap">{message}</p>
      {description && <p className="text-sm wrap-anywhere text-faint">{description}</p>}
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- the keys come from its fields */}
      <form
        ref={form}
        className="space-y-3 pb-0.5"
        onSubmit={(event) => event.preventDefault()}
        onKeyDown={(event) => isEnter(event) && !event.repeat && submit()}
      >
        {fields.map((field) => (
          <Field
            key={field.id}
            field={field}
            labelHidden={field.label === message}
            value={entries[field.id]}
            onChange={(value) => {
              const next = { ...entries, [field.id]: value }
              unfinished.set(formKey, next)
              setEntries(next)
            }}
          />
        ))}
      </form>
    </Card>
  )
}

function initialEntries(fields: FormField[]): Entries {
  const initialOf = (field: FormField) => {
    if (field.type === 'number') return field.initial?.toString()
    return field.type === 'boolean' ? (field.initial ?? false) : field.initial
  }
  return Object.fromEntries(fields.map((field) => [field.id, initialOf(field)]))
}

/** A field that was left empty is left out. */
function valuesOf(fields: FormField[], entries: Entries): Extract<Answer, { type: 'accept' }>['values'] {
  return Object.fromEntries(
    fields.flatMap(({ id, type }) => {
      const entry = entries[id]
      if (entry === undefined || (typeof entry !== 'boolean' && entry.length === 0)) return []
      return [[id, type === 'number' ? Number(entry) : entry]]
    }),
  )
}
