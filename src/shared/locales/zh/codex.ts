import type { codex as english } from '../en/codex'

export const codex: typeof english = {
  goal: '目标',
}
