/** Facts about a whole session, from a background pass over its log. */
export const inspectorCalls = {}
