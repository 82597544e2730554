export const expiryCalls = {}
