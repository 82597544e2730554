export const dsh = {}
