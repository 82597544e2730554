import type { opencode as english } from '../en/opencode'

export const opencode: typeof english = {}
