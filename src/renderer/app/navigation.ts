import { create } from 'zustand'
import { refOf, type SessionRef, type SessionSummary, thisMachine } from '../../shared/session'
import type { UndoRequest } from '../undo/request'
import { call } from './ipc'
import { report } from './toasts'

export type Screen =
  /** With `parent`, the session is a subagent's, opened from that screen. It can only be read. */
  | { kind: 'session'; ref: SessionRef; parent?: Screen }
  | { kind: 'new'; machine?: string; cwd?: string; agent?: string }
  | { kind: 'usage' }
  | { kind: 'home' }

export type Tab = 'transcript' | 'changes' | 'context'

export type DialogRequest =
  | { kind: 'search' | 'palette' | 'traffic' }
  | { kind: 'doctor'; machine?: string }
  | { kind: 'settings'; page?: 'general' | 'agents' | 'trust'; machine?: string }
  | { kind: 'sign-in' | 'install'; machine: string; agent: string; onDone?: () => void }
  | { kind: 'repair'; machine: string; from: string; to: string; onDone: () => void }
  | { kind: 'rename'; ref: SessionRef; title: string }
  | { kind: 'continue' | 'merge'; session: SessionSummary }
  | { kind: 'undo'; request: UndoRequest }
  | { kind: 'folder'; machine: string; start?: string; onPick: (folder: string | undefined) => void }
  | { kind: 'confirm'; title: string; text: string; label: string; action: () => void | Promise<void> }
  | { kind: 'text'; text: string }
  | { kind: 'image'; url: string }

interface Navigation {
  screen: Screen
  tab: Tab
  railOpen: boolean
  /** Topmost last. */
  dialogs: DialogRequest[]
}

export const useNavigation = create<Navigation>(() => ({
  screen: { kind: 'home' },
  tab: 'transcript',
  railOpen: true,
  dialogs: [],
}))

export function show(screen: Screen): void {
  useNavigation.setState({ screen, tab: 'transcript' })
  call('app.select', chosenOn(screen)).catch(report)
}

function chosenOn(screen: Screen): SessionRef | null {
  if (screen.kind !== 'session') return null
  return screen.parent ? chosenOn(screen.parent) : screen.ref
}

export function showSubagent(ref: SessionRef): void {
  show({ kind: 'session', ref, parent: useNavigation.getState().screen })
}

export function useParentScreen(): Screen | undefined {
  return useNavigation(({ screen }) => (screen.kind === 'session' ? screen.parent : undefined))
}

export function showSession(ref: SessionRef): void {
  show({ kind: 'session', ref: refOf(ref) })
}

export function showTab(tab: Tab): void {
  useNavigation.setState({ tab })
}

export function openDialog(dialog: DialogRequest): void {
  useNavigation.setState(({ dialogs }) => ({
    dialogs: [...dialogs.filter(({ kind }) => kind !== dialog.kind), dialog],
  }))
}

export function closeDialog(dialog: DialogRequest): void {
  useNavigation.setState(({ dialogs }) => ({ dialogs: dialogs.filter((open) => open !== dialog) }))
}

/** The machine of what is on screen. */
export function machineInView(): string {
  const { screen } = useNavigation.getState()
  return screen.kind === 'session' ? screen.ref.machine : thisMachine
}
