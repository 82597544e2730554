import { Component, type ReactNode } from 'react'
import { type Problem, toProblem } from '../../shared/problem'
import { ProblemNote } from './problem-note'

/** Keeps a part that cannot be drawn from taking the rest of the window with it. */
export class Boundary extends Component<{ children: ReactNode }, { problem?: Problem }> {
  override state: { problem?: Problem } = {}

  static getDerivedStateFromError(error: unknown) {
    return { problem: { ...toProblem(error), remedies: ['retry'] } }
  }

  override render() {
    const { problem } = this.state
    if (!problem) return this.props.children
    return (
      <div className="p-2">
        <ProblemNote problem={problem} retry={() => this.setState({ problem: undefined })} />
      </div>
    )
  }
}
