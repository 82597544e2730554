import type { handoff as english } from '../en/handoff'

export const handoff: typeof english = {}
