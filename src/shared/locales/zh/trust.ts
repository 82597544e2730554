import type { trust as english } from '../en/trust'

export const trust: typeof english = {}
