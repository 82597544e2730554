import type { worktree as english } from '../en/worktree'

export const worktree: typeof english = {}
