export const undo = {}
