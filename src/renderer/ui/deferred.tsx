import type { ComponentType } from 'react'
import { ProblemNote } from './problem-note'
import { useAsync } from './use-async'

/** A component whose code loads when it is first shown, or on `preload`. React's `lazy` would hold it back for 300 ms. */
export function deferred<Props extends object>(load: () => Promise<ComponentType<Props>>) {
  let loaded: ComponentType<Props> | undefined
  const remember = async () => (loaded = await load())
  function Deferred(props: Props) {
    const { value: Component = loaded, problem } = useAsync('', remember)
    return Component ? <Component {...props} /> : problem && <ProblemNote problem={problem} />
  }
  return Object.assign(Deferred, { preload: remember })
}
