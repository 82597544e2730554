import type { ComponentType } from 'react'
import { ProblemNote } from './problem-note'
import { useAsync } from './use-async'

/** A component whose code loads when it is first shown. React's `lazy` would hold it back for 300 ms. */
export function deferred<Props extends object>(load: () => Promise<ComponentType<Props>>): ComponentType<Props> {
  let loaded: ComponentType<Props> | undefined
  const remember = async () => (loaded = await load())
  return function Deferred(props) {
    const { value: Component = loaded, problem } = useAsync('', remember)
    return Component ? <Component {...props} /> : problem && <ProblemNote problem={problem} />
  }
}
