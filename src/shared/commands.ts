/**
 * Everything that the menus, the command palette and the keyboard can ask of the window.
 * Shortcuts are Electron accelerators. Labels are in the catalogue, under `command`.
 */
export const shortcuts = {
  newSession: 'CmdOrCtrl+N',
  search: 'CmdOrCtrl+Shift+F',
  find: 'CmdOrCtrl+F',
  palette: 'CmdOrCtrl+K',
  filterSessions: 'CmdOrCtrl+P',
  nextSession: 'Alt+Down',
  previousSession: 'Alt+Up',
  nextWaiting: 'CmdOrCtrl+J',
  focusComposer: 'CmdOrCtrl+L',
  stop: 'CmdOrCtrl+.',
  disconnect: undefined,
  goToTerminal: 'CmdOrCtrl+Shift+J',
  takeOver: undefined,
  showTranscript: 'CmdOrCtrl+1',
  showChanges: 'CmdOrCtrl+2',
  showContext: 'CmdOrCtrl+3',
  outline: 'CmdOrCtrl+Shift+O',
  toggleRail: 'CmdOrCtrl+B',
  rename: 'F2',
  fork: undefined,
  continueIn: undefined,
  undoTurn: undefined,
  commit: undefined,
  mergeWorktree: undefined,
  openEditor: undefined,
  openTerminal: undefined,
  togglePinned: undefined,
  toggleHidden: undefined,
  copyLink: undefined,
  copyResumeCommand: undefined,
  export: 'CmdOrCtrl+Shift+E',
  refresh: 'F5',
  settings: 'CmdOrCtrl+,',
  usage: undefined,
  doctor: undefined,
  trafficLog: undefined,
} as const

export type CommandId = keyof typeof shortcuts
