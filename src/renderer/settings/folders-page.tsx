import { t } from '../app/preferences'
import { useSessions } from '../app/sessions'
import { report } from '../app/toasts'
import { changeMove, movesAmong, undoMove } from '../rail/moved-folders'
import { Button } from '../ui/button'
import { placeName, shortPath } from '../ui/format'

export function FoldersPage() {
  const moves = movesAmong(useSessions(({ byKey }) => byKey).values())
  return (
    <>
      <p className="pb-3 text-soft">{t('settings.folders.about')}</p>
      {moves.length === 0 && <p className="text-faint">{t('settings.folders.none')}</p>}
      <ul className="divide-y">
        {moves.map((move) => (
          <li key={`${move.machine}\0${move.from}\0${move.to}`} className="flex items-center gap-2 py-2">
            <div className="min-w-0 flex-1 wrap-anywhere">
              <p>{placeName({ machine: move.machine, cwd: move.to })}</p>
              <p className="text-sm text-faint">
                {t('settings.folders.was', { folder: shortPath(move.from) })} ·{' '}
                {t('doctor.sessions', { count: move.count })}
              </p>
            </div>
            <Button onClick={() => void changeMove(move).catch(report)}>{t('rail.moved.change')}</Button>
            <Button
              // The second half of a double click would land on the next folder, which has moved up.
              onClick={({ detail }) => detail < 2 && void undoMove(move).catch(report)}
            >
              {t('rail.moved.undo')}
            </Button>
          </li>
        ))}
      </ul>
    </>
  )
}
