import { GitBranch } from 'lucide-react'
import type { Choices } from '../../shared/draft'
import { type Bases, branchNameFrom, shortRef } from '../../shared/worktrees'
import { t } from '../app/preferences'
import { newSessionKey, useDraft } from '../composer/drafts'
import { Select } from '../ui/select'
import { Switch } from '../ui/switch'
import { choose } from './choices'

interface Props {
  choices: Choices
  disabled: boolean
  onChange: (change: Partial<Choices>) => void
}

export function WorktreeSwitch({ choices, disabled, onChange }: Props) {
  return (
    <label title={t('worktree.newHint')} className="flex items-center gap-1.5 px-1 text-sm text-soft">
      <GitBranch aria-hidden size={14} />
      {t('worktree.new')}
      <Switch checked={choices.worktree === true} disabled={disabled} onChange={(worktree) => onChange({ worktree })} />
    </label>
  )
}

export function WorktreeBranch({ choices, bases: { refs, current }, disabled, onChange }: Props & { bases: Bases }) {
  const named = useDraft(newSessionKey, ({ text }) => text.trim() && branchNameFrom(text))
  const starts = refs.map((value) => ({ value, name: shortRef(value) }))
  return (
    <div className="flex flex-wrap items-center gap-1.5 px-1 text-sm text-soft">
      <label className="flex min-w-48 flex-1 items-center gap-1.5">
        {t('worktree.branch')}
        <input
          className="field min-w-0 flex-1 font-mono text-code text-ink"
          value={choices.branch ?? ''}
          placeholder={named || t('worktree.fromPrompt')}
          maxLength={200}
          spellCheck={false}
          disabled={disabled}
          onChange={({ target: { value } }) =>
            choose(choices, { branch: value.replaceAll(/\s/g, '-') || undefined, madeWorktree: undefined })
          }
        />
      </label>
      <span className="pl-1.5">{t('worktree.base')}</span>
      <Select
        label={t('worktree.base')}
        value={choices.base ?? current ?? ''}
        choices={current ? starts : [{ value: '', name: t('worktree.lastCommit') }, ...starts]}
        disabled={disabled}
        className="max-w-64 text-ink"
        onChange={(base) => onChange({ base: base || undefined, madeWorktree: undefined })}
      />
    </div>
  )
}
