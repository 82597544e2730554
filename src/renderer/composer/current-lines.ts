import type { Comment } from '../../shared/draft'
import type { Subject } from '../../shared/ipc/inspector'
import { call } from '../app/ipc'

/** With the numbers that their lines have on disk by now. Where that cannot be told, the quote has to do. */
export function withCurrentLines(subject: Subject, comments: readonly Comment[]): Promise<Comment[]> {
  return Promise.all(
    comments.map(async (comment) => {
      const { lines, around } = comment
      const found =
        lines && around && (await call('review.findLines', { ...subject, lines, around }).catch(() => undefined))
      return found ? { ...comment, lines: found } : comment
    }),
  )
}
