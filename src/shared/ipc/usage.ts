export const usageCalls = {}

export interface UsageEvents {}
