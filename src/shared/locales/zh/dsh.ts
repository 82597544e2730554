import type { dsh as english } from '../en/dsh'

export const dsh: typeof english = {}
