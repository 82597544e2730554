import type { UndoRequest } from './request'

export function UndoDialog(_props: { request: UndoRequest; onClose: () => void }) {
  return null
}
