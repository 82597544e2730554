import type { Environment } from '../host/environment'
import type { Installer } from '../host/install/installer'
import type { Services } from '../host/index'
import type { UserData } from '../storage/user-data'
import type { AppPreferences } from './preferences'
import type { MainWindow } from './window'

/** What the parts of the shell share. */
export interface Desktop {
  data: UserData
  preferences: AppPreferences
  window: MainWindow
  services: Services
  installer: Installer
  /** Resolves once the login shell's environment is known. */
  environment: Promise<Environment>
}
