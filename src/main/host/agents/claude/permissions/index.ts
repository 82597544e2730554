import type { Permissions } from '../../permissions'

export const permissions: Permissions = {}
