import type { ReactNode } from 'react'
import { settings as schema } from '../../shared/settings'
import { openDialog } from '../app/navigation'
import { t, usePreferences } from '../app/preferences'
import { Button } from '../ui/button'
import { Select } from '../ui/select'
import { Switch } from '../ui/switch'
import { changeSettings } from './save'

const idleChoices = [1, 5, 10, 30, 60, 240]

export function GeneralPage() {
  const settings = usePreferences((preferences) => preferences.settings)
  const minutes = [...new Set([...idleChoices, settings.idleMinutes])].sort((a, b) => a - b)
  return (
    <div className="divide-y">
      <Row name="theme">
        <Select
          label={t('settings.general.theme.label')}
          className="w-44"
          value={settings.theme}
          choices={schema.shape.theme.unwrap().options.map((value) => ({ value, name: t(`settings.choice.${value}`) }))}
          onChange={(value) => changeSettings({ theme: schema.shape.theme.parse(value) })}
        />
      </Row>
      <Row name="language">
        <Select
          label={t('settings.general.language.label')}
          className="w-44"
          value={settings.language}
          choices={schema.shape.language
            .unwrap()
            .options.map((value) => ({ value, name: t(`settings.choice.${value}`) }))}
          onChange={(value) => changeSettings({ language: schema.shape.language.parse(value) })}
        />
      </Row>
      {(['notifications', 'terminalNotifications', 'launchAtLogin'] as const).map((name) => (
        <Row key={name} name={name}>
          <Switch
            label={t(`settings.general.${name}.label`)}
            checked={settings[name]}
            disabled={name === 'terminalNotifications' && !settings.notifications}
            onChange={(checked) => changeSettings({ [name]: checked })}
          />
        </Row>
      ))}
      <Row name="idle">
        <Select
          label={t('settings.general.idle.label')}
          className="w-44"
          value={String(settings.idleMinutes)}
          choices={minutes.map((count) => ({ value: String(count), name: t('settings.choice.minutes', { count }) }))}
          onChange={(value) => changeSettings({ idleMinutes: Number(value) })}
        />
      </Row>
      <Row name="editor">
        <input
          aria-label={t('settings.general.editor.label')}
          className="field w-64 font-mono text-code"
          placeholder="code --goto {file}:{line}"
          spellCheck={false}
          defaultValue={settings.editor}
          onChange={(event) => changeSettings({ editor: event.target.value })}
        />
      </Row>
      <Row name="trouble">
        <Button onClick={() => openDialog({ kind: 'doctor' })}>{t('common.remedy.doctor')}</Button>
        <Button onClick={() => openDialog({ kind: 'traffic' })}>{t('command.trafficLog')}</Button>
      </Row>
    </div>
  )
}

interface RowProps {
  name:
    | 'theme'
    | 'language'
    | 'notifications'
    | 'terminalNotifications'
    | 'launchAtLogin'
    | 'idle'
    | 'editor'
    | 'trouble'
  children: ReactNode
}

function Row({ name, children }: RowProps) {
  return (
    <div className="flex flex-wrap items-center gap-x-2 gap-y-2 py-3">
      <div className="flex-1 basis-48 pr-6">
        <p className="font-medium">{t(`settings.general.${name}.label`)}</p>
        <p className="text-sm text-faint">{t(`settings.general.${name}.hint`)}</p>
      </div>
      {children}
    </div>
  )
}
