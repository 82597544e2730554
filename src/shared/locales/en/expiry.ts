export const expiry = {}
