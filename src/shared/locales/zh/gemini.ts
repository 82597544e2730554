import type { gemini as english } from '../en/gemini'

export const gemini: typeof english = {}
