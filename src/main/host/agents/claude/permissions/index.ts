import type { Permissions } from '../../permissions'
import { trust } from './trust'

export const permissions: Permissions = { trust }
