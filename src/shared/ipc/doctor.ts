/** Checking the agents and their stores, and mending them. */
export const doctorCalls = {}
