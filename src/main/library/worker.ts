/** The library's thread. Its environment comes as `workerData`. */
import { parentPort, workerData } from 'node:worker_threads'
import { settle } from '../../shared/problem'
import { createLibrary } from './create'
import type { Unsubscribe } from './library'
import type { Reply, Request } from './protocol'

const library = createLibrary(workerData)
const subscriptions = new Map<number, Unsubscribe>()
const send = (reply: Reply): void => parentPort?.postMessage(reply)

parentPort?.on('message', (request: Request) => {
  const { id } = request
  if ('call' in request) {
    void settle(() => Reflect.apply(library[request.call], library, request.args)).then((outcome) =>
      send({ id, outcome }),
    )
  } else if ('subscribe' in request) {
    const listener = (...event: unknown[]): void => send({ id, event })
    subscriptions.set(id, Reflect.apply(library[request.subscribe], library, [...request.args, listener]))
  } else {
    subscriptions.get(id)?.()
    subscriptions.delete(id)
  }
})
