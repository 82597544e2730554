export const worktree = {}
