export const opencode = {}
