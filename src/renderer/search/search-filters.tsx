import { FilePen, X } from 'lucide-react'
import { useState } from 'react'
import { speakers } from '../../shared/search'
import { folderKey, placeOfKey } from '../../shared/session'
import { t } from '../app/preferences'
import { useSessions } from '../app/sessions'
import { AgentSelect } from '../ui/agent-select'
import { IconButton } from '../ui/button'
import { placeName, shortPath } from '../ui/format'
import { ProblemNote } from '../ui/problem-note'
import { Select } from '../ui/select'
import { Switch } from '../ui/switch'
import { periods, useSearchForm } from './search-form'
import type { Search } from './use-search'

const change = useSearchForm.setState

export function SearchFilters({ search: { done, results, searched, total, problem, query } }: { search: Search }) {
  const { agent, cwd, period, from, toolOutput, edited: [file] = [] } = useSearchForm()
  return (
    <>
      <div className="flex flex-wrap items-center gap-1 border-b py-1 pr-4 pl-2 text-sm text-soft">
        <AgentSelect quiet value={agent} onChange={(value) => change({ agent: value })} />
        <FolderSelect value={cwd} />
        <Select
          quiet
          label={t('search.period.label')}
          value={period}
          choices={periods.map((value) => ({ value, name: t(`search.period.${value}`) }))}
          onChange={(value) => change({ period: periods.find((each) => each === value) })}
        />
        <Select
          quiet
          label={t('search.from.label')}
          value={from ?? 'anyone'}
          choices={(['anyone', ...speakers] as const).map((value) => ({ value, name: t(`search.from.${value}`) }))}
          onChange={(value) => change({ from: speakers.find((each) => each === value) })}
        />
        <label className="ml-2 flex shrink-0 items-center gap-2">
          <Switch checked={toolOutput} onChange={(checked) => change({ toolOutput: checked })} />
          {t('search.toolOutput')}
        </label>
        <span
          role="status"
          aria-busy={!done}
          className="ml-auto min-w-36 shrink-0 text-right text-xs text-faint tabular-nums"
        >
          {done ? query && t('search.found', { count: results.length }) : t('search.progress', { searched, total })}
        </span>
      </div>
      {(period === 'between' || file) && (
        <div className="flex items-center gap-4 border-b px-4 py-1 text-sm text-soft">
          {period === 'between' && (['since', 'until'] as const).map((end) => <DayField key={end} end={end} />)}
          {file && (
            <span className="flex min-w-0 items-center gap-1.5">
              <FilePen aria-hidden size={14} className="shrink-0" />
              <span title={file} className="truncate">
                {t('search.edited', { path: shortPath(file) })}
              </span>
              <IconButton icon={X} label={t('search.anyFile')} onClick={() => change({ edited: undefined })} />
            </span>
          )}
        </div>
      )}
      {/* It comes when the search ends, so above the list it would move every result. */}
      {problem && (
        <div className="order-last shrink-0 border-t p-2">
          <ProblemNote tone="waiting" problem={problem} />
        </div>
      )}
    </>
  )
}

function DayField({ end }: { end: 'since' | 'until' }) {
  const form = useSearchForm()
  return (
    <label className="flex shrink-0 items-center gap-2">
      {t(`search.period.${end}`)}
      <input
        type="date"
        value={form[end]}
        min={end === 'until' ? form.since : undefined}
        max={(end === 'since' && form.until) || '9999-12-31'}
        onChange={(event) => change({ [end]: event.target.value })}
        className="field"
      />
    </label>
  )
}

function FolderSelect({ value }: { value: string }) {
  const [folders] = useState(() =>
    [...new Set([...useSessions.getState().byKey.values()].filter(({ cwd }) => cwd).map(folderKey))].sort(),
  )
  const choices = [
    { value: '', name: t('search.allFolders') },
    ...folders.map((folder) => ({ value: folder, name: placeName(placeOfKey(folder)) })),
  ]
  return (
    <Select
      quiet
      label={t('search.folder')}
      value={value}
      choices={choices}
      onChange={(cwd) => change({ cwd })}
      className="max-w-48"
    />
  )
}
