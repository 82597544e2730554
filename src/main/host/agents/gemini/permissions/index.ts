import type { Freedom } from '../../freedom'
import type { Permissions } from '../../permissions'
import { start } from './start'
import { trust } from './trust'

const freedoms: Record<string, Freedom> = { plan: 'plans', default: 'asks', autoEdit: 'edits', yolo: 'everything' }

export const permissions: Permissions = { trust, start, freedom: (mode = 'default') => freedoms[mode] }
