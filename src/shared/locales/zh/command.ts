import type { command as english } from '../en/command'

export const command: typeof english = {}
