import type { desktop as english } from '../en/desktop'

export const desktop: typeof english = {}
