import type { expiry as english } from '../en/expiry'

export const expiry: typeof english = {}
