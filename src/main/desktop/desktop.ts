import type { Environment } from '../host/environment'
import type { UserData } from '../storage/user-data'
import type { Machines } from './machines'
import type { MarkKeeper } from './marks'
import type { AppPreferences } from './preferences'
import type { MainWindow } from './window'

/** What the parts of the shell share. */
export interface Desktop {
  data: UserData
  preferences: AppPreferences
  window: MainWindow
  machines: Machines
  marks: MarkKeeper
  /** Resolves once the login shell's environment is known. */
  environment: Promise<Environment>
}
