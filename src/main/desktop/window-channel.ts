/** Events on their way to the page. Problems wait until a page has booted, and all else is in its boot state. */
import type { WebContents, WebFrameMain } from 'electron'
import { type Emit, type Events } from '../../shared/ipc'
import type { Problem } from '../../shared/problem'

export class WindowChannel {
  #contents?: WebContents
  /** Undefined while the page is listening. */
  #waiting?: Problem[] = []

  readonly emit: Emit<Events> = (name, payload) => {
    if (this.#contents?.isDestroyed() === false && !this.#contents.isCrashed()) {
      this.#contents.send(`event:${name}`, JSON.stringify(payload))
    }
  }

  readonly report = (problem: Problem): void => {
    if (this.#waiting) this.#waiting.push(problem)
    else this.emit('app.problem', problem)
  }

  connect(contents: WebContents): void {
    this.#contents = contents
    const hold = () => (this.#waiting ??= [])
    contents.on('did-navigate', hold).on('render-process-gone', hold)
  }

  isOwn(frame: WebFrameMain | null): boolean {
    return this.#contents?.isDestroyed() === false && frame === this.#contents.mainFrame
  }

  /** Gives the problems that were waiting. */
  boot(): Problem[] {
    const problems = this.#waiting ?? []
    this.#waiting = undefined
    return problems
  }
}
