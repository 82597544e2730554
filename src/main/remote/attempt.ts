/** One try at reaching a machine: ssh's questions go to the user, and a machine that says nothing is given up on. */
import { join } from 'node:path'
import type { SshQuestion } from '../../shared/machines'
import { Failure } from '../../shared/problem'
import type { Environment } from '../host/environment'
import { takeQuestions } from './askpass'
import type { Way } from './reach'

const patienceMs = 30_000

/** Undefined declines. `gone` aborts once ssh no longer waits for the answer. */
export type Ask = (question: Omit<SshQuestion, 'id'>, gone: AbortSignal) => Promise<string | undefined>

export interface Surroundings {
  /** Where Rejoin keeps its own files on this machine. */
  folder: string
  environment: Promise<Environment>
}

interface Options {
  signal: AbortSignal
  ask?: Ask
  onProgress?: Way['onProgress']
}

export async function attempt<T>(
  machine: string,
  { folder, environment }: Surroundings,
  { signal, ask, onProgress = () => {} }: Options,
  work: (way: Way) => Promise<T>,
): Promise<T> {
  const stop = new AbortController()
  const giveUp = (key: 'machines.silent' | 'machines.needsAnswer') =>
    stop.abort(new Failure({ key, values: { machine } }))
  let timer: NodeJS.Timeout | undefined
  let isOver = false
  function onStep(isWaiting: boolean): void {
    clearTimeout(timer)
    if (isWaiting && !isOver) timer = setTimeout(() => giveUp('machines.silent'), patienceMs)
  }
  const questions = await takeQuestions(join(folder, 'remote'), async (question, gone) => {
    onStep(false)
    const answer = await ask?.({ ...question, machine }, gone)
    // Left without an answer, ssh would try an empty password.
    if (answer === undefined && !gone.aborted) giveUp('machines.needsAnswer')
    onStep(true)
    return answer
  })
  try {
    const env = { ...(await environment), ...questions.variables }
    const cache = join(folder, 'remote')
    const cannotAsk = !questions.variables.SSH_ASKPASS
    return await work({ cache, env, cannotAsk, signal: AbortSignal.any([signal, stop.signal]), onStep, onProgress })
  } finally {
    isOver = true
    onStep(false)
    await questions.close()
  }
}
