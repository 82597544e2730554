import type { Permissions } from '../../permissions'
import { freedom } from './modes'
import { start } from './start'
import { trust } from './trust'

export const permissions: Permissions = { trust, start, freedom }
