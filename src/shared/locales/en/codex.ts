export const codex = {}
