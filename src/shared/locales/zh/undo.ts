import type { undo as english } from '../en/undo'

export const undo: typeof english = {}
