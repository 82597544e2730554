export const rail = {}
