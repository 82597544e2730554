/** The inspector's thread. Its environment comes as `workerData`. */
import { parentPort, workerData } from 'node:worker_threads'
import type { FactsUpdate } from '../../shared/ipc/inspector'
import { type Outcome, settle } from '../../shared/problem'
import { createInspector, type InspectorCall } from './inspector'

export interface Request {
  id: number
  name: InspectorCall
  input: unknown
}

export type Reply = { id: number; outcome: Outcome<unknown> } | { update: FactsUpdate }

const send = (reply: Reply): void => parentPort?.postMessage(reply)
const handlers = createInspector(workerData, (update) => send({ update }))

parentPort?.on('message', ({ id, name, input }: Request) => {
  void settle(() => Reflect.apply(handlers[name], undefined, [input])).then((outcome) => send({ id, outcome }))
})
