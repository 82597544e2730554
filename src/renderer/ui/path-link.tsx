import { clsx } from 'clsx'
import { createContext, type ReactNode, use } from 'react'
import { afterMoves } from '../../shared/inspector/paths'
import { toProblem } from '../../shared/problem'
import { type FolderMove, thisMachine } from '../../shared/session'
import { call, type Input } from '../app/ipc'
import { OnMachine } from '../app/machines'
import { t, usePreferences } from '../app/preferences'
import { confirm, report } from '../app/toasts'
import { showContextMenu } from './context-menu'
import { shortPath } from './format'

/** The folder that relative paths below here are in. */
export const Folder = createContext('')

/** Where the folders that paths below here name have gone since. */
export const Moves = createContext<readonly FolderMove[] | undefined>(undefined)

interface Props {
  path: string
  line?: number
  className?: string
  children?: ReactNode
}

/** Opens a file in the user's editor, or reveals it. */
export function PathLink({ path: logged, line, className, children }: Props) {
  const path = afterMoves(logged, use(Moves))
  const cwd = use(Folder)
  const machine = use(OnMachine)
  const open = (reveal?: boolean) => openPath({ machine, path, cwd, line, reveal })
  return (
    <button
      type="button"
      title={path}
      className={clsx('max-w-full cursor-pointer text-left underline-offset-2 select-text hover:underline', className)}
      onClick={() => void open().catch(report)}
      onContextMenu={(event) => {
        event.preventDefault()
        showContextMenu([
          { label: t('common.openFile'), action: () => open() },
          { label: t('common.revealFile'), action: machine === thisMachine && (() => open(true)) },
          { label: t('common.copyPath'), action: () => call('system.copy', path) },
        ])
      }}
    >
      {children ?? shortPath(path, cwd)}
    </button>
  )
}

/** Agents often name a file by the end of its path. That will do where only one file of the folder ends so. */
async function openPath(request: Input<'system.openPath'>): Promise<void> {
  const { machine, path, cwd, line, reveal } = request
  await call('system.openPath', request).catch(async (error: unknown) => {
    if (toProblem(error).key !== 'desktop.file.missing') throw error
    const found = await call('workspace.findFiles', { machine, cwd, text: path }).catch(() => [])
    const [only, ...others] = found.filter((file) => file.endsWith(`/${path}`))
    if (only === undefined || others.length > 0) throw error
    await call('system.openPath', { ...request, path: only })
  })
  const { editor } = usePreferences.getState().settings
  if (line !== undefined && !reveal && !editor.trim() && machine === thisMachine) confirm({ key: 'common.noEditor' })
}
