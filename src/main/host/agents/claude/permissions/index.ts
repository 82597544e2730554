import type { Permissions } from '../../permissions'
import { start } from './start'
import { trust } from './trust'

export const permissions: Permissions = { trust, start }
