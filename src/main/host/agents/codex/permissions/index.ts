import type { Permissions } from '../../permissions'
import { configuredMode } from '../configured-mode'

export const permissions: Permissions = { configuredMode }
