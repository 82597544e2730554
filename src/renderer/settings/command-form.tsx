import { type ReactNode, type SubmitEvent, useState } from 'react'
import type { Command } from '../../shared/settings'
import { joinWords, splitWords } from '../../shared/words'
import { t } from '../app/preferences'
import { Button } from '../ui/button'
import { ProblemNote } from '../ui/problem-note'
import { parseVariables, variablesText } from './command-text'

interface Props {
  /** Left out for a built-in agent, which cannot be renamed. */
  name?: string
  command?: Partial<Command>
  removal?: { label: string; run: () => void }
  onSave: (command: Command, name: string) => void
  onClose: () => void
}

export function CommandForm({ name, command = {}, removal, onSave, onClose }: Props) {
  const [text, setText] = useState({
    name: name ?? '',
    command: command.command ?? '',
    args: joinWords(command.args ?? []),
    env: variablesText(command.env ?? {}),
  })
  const [badLine, setBadLine] = useState<string>()
  const bind = (field: keyof typeof text) => ({
    value: text[field],
    spellCheck: false,
    className: field === 'name' ? 'field' : 'field font-mono text-code',
    onChange: (event: { target: { value: string } }) => setText({ ...text, [field]: event.target.value }),
  })

  function submit(event: SubmitEvent): void {
    event.preventDefault()
    const variables = parseVariables(text.env)
    if ('badLine' in variables) return setBadLine(variables.badLine)
    // Windows puts quotes around a path that is copied.
    const program = text.command.trim().replace(/^"(.+)"$/, '$1')
    onSave({ command: program, args: splitWords(text.args), env: variables.env }, text.name.trim())
    onClose()
  }

  function remove(): void {
    removal?.run()
    onClose()
  }

  return (
    <form className="grid grid-cols-2 gap-2.5" onSubmit={submit}>
      {name !== undefined && (
        <Field label={t('settings.form.name')} wide>
          <input required pattern=".*\S.*" maxLength={60} {...bind('name')} />
        </Field>
      )}
      <Field label={t('settings.form.command')}>
        <input required pattern=".*\S.*" placeholder={t('settings.form.commandHint')} {...bind('command')} />
      </Field>
      <Field label={t('settings.form.args')}>
        <input {...bind('args')} />
      </Field>
      <Field label={t('settings.form.env')} wide>
        <textarea rows={2} placeholder="NAME=value" {...bind('env')} />
      </Field>
      <div className="col-span-2 flex flex-col gap-2.5">
        <p className="text-sm text-faint">{t('settings.form.envHint')}</p>
        {badLine && <ProblemNote problem={{ key: 'settings.form.badLine', values: { line: badLine } }} />}
        <div className="flex justify-end gap-2">
          {removal && (
            <Button variant="danger" className="mr-auto" onClick={remove}>
              {removal.label}
            </Button>
          )}
          <Button onClick={onClose}>{t('common.cancel')}</Button>
          <Button type="submit" variant="primary">
            {t('common.save')}
          </Button>
        </div>
      </div>
    </form>
  )
}

function Field({ label, wide, children }: { label: string; wide?: boolean; children: ReactNode }) {
  return (
    <label className={wide ? 'col-span-2 grid gap-1' : 'grid gap-1'}>
      <span className="text-sm text-soft">{label}</span>
      {children}
    </label>
  )
}
