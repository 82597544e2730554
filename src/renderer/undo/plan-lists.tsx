import { clsx } from 'clsx'
import type { PlannedFile, RestorePlan } from '../../shared/ipc/undo'
import { unmasked } from '../../shared/printable'
import { t } from '../app/preferences'
import { placeName } from '../ui/format'

/** The rest are chosen together, with the box at the top. */
const listedFiles = 300

interface ChoicesProps {
  title: string
  files: PlannedFile[]
  isChosen(file: PlannedFile): boolean
  choose(files: PlannedFile[], chosen: boolean): void
}

export function FileChoices({ title, files, isChosen, choose }: ChoicesProps) {
  if (files.length === 0) return null
  const count = files.filter(isChosen).length
  return (
    <div role="group" aria-label={title} className="shrink-0 overflow-hidden rounded-lg border">
      <label className="flex h-8 items-center gap-2.5 border-b bg-sunken px-3 text-sm font-medium">
        <input
          type="checkbox"
          className="accent-accent"
          checked={count === files.length}
          ref={(box) => {
            if (box) box.indeterminate = count > 0 && count < files.length
          }}
          onChange={({ target }) => choose(files, target.checked)}
        />
        {title}
        <span className="font-normal text-faint tabular-nums">{files.length.toLocaleString()}</span>
      </label>
      <div className="max-h-56 overflow-y-auto py-1">
        {files.slice(0, listedFiles).map((file) => (
          <label key={file.path} className="flex min-h-7 items-center gap-2.5 px-3 text-sm hover:bg-hover">
            <input
              type="checkbox"
              className="accent-accent"
              checked={isChosen(file)}
              onChange={({ target }) => choose([file], target.checked)}
            />
            <Path path={file.path} />
            {file.doubt && <span className="shrink-0 text-waiting">{t(`undo.doubt.${file.doubt}`)}</span>}
            <span className={clsx('shrink-0', file.action === 'delete' ? 'text-failed' : 'text-faint')}>
              {t(`undo.action.${file.action}`)}
            </span>
          </label>
        ))}
        <More count={files.length - listedFiles} />
      </div>
    </div>
  )
}

export function NotCovered({ plan, machine }: { plan: RestorePlan; machine: string }) {
  const { root, leftOut, moreLeftOut, movedHead, leftRunning } = plan
  return (
    <div role="group" aria-label={t('undo.dialog.notCovered')} className="shrink-0 space-y-1 text-sm text-faint">
      <h3 className="font-medium text-soft">{t('undo.dialog.notCovered')}</h3>
      {leftOut.length > 0 && (
        <div tabIndex={0} className="max-h-32 overflow-y-auto rounded-lg border py-1">
          {leftOut.map(({ path, reason, changed }) => (
            <p key={path} className="flex min-h-6 items-center gap-2.5 px-3">
              <Path path={path} />
              {changed && <span className="shrink-0 text-waiting">{t('undo.dialog.changed')}</span>}
              <span className="shrink-0">{t(`undo.reason.${reason}`)}</span>
            </p>
          ))}
          <More count={moreLeftOut} />
        </div>
      )}
      {movedHead && <p className="text-waiting">{t('undo.dialog.movedHead')}</p>}
      {leftRunning && <p className="text-waiting">{t('undo.dialog.leftRunning')}</p>}
      <p className="wrap-anywhere">{t('undo.dialog.always', { root: placeName({ machine, cwd: root }) })}</p>
    </div>
  )
}

function Path({ path }: { path: string }) {
  return <span className="min-w-0 flex-1 font-mono text-code wrap-anywhere">{unmasked(path)}</span>
}

function More({ count }: { count: number }) {
  return count > 0 && <p className="px-3 py-1 text-sm text-faint">{t('undo.dialog.more', { count })}</p>
}
