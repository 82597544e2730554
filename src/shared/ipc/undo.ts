export const undoCalls = {}

export interface UndoEvents {}
