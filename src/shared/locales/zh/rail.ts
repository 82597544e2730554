import type { rail as english } from '../en/rail'

export const rail: typeof english = {}
