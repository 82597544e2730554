import type { Permissions } from '../../permissions'
import { configuredMode } from '../configured-mode'
import { trust } from './trust'

export const permissions: Permissions = { trust, configuredMode }
