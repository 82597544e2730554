export const copilot = {}
