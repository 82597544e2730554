import type { copilot as english } from '../en/copilot'

export const copilot: typeof english = {}
