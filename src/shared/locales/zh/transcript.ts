import type { transcript as english } from '../en/transcript'

export const transcript: typeof english = {}
