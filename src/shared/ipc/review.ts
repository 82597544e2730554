export const reviewCalls = {}

export interface ReviewEvents {}
