export const gemini = {}
