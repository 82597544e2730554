import type { Place, Worktree } from '../../shared/session'
import { t } from '../app/preferences'
import { proposeMove } from '../rail/moved-folders'
import { Button } from '../ui/button'
import { baseName } from '../ui/format'

/** For a session whose worktree was removed outside Rejoin. Nothing says that it was merged, so the user decides. */
export function RemovedNote({ place, worktree: { project } }: { place: Place; worktree: Worktree }) {
  return (
    <div className="flex flex-wrap items-center justify-between gap-2 rounded-lg border bg-sunken py-1.5 pr-1.5 pl-3">
      <p>{t('worktree.removed')}</p>
      <Button onClick={() => proposeMove(place, project)}>
        {t('worktree.continueInProject', { project: baseName(project) })}
      </Button>
    </div>
  )
}
