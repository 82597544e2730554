/** The library's thread. Its `workerData` is what `setEnvironment` takes. */
import { workerData } from 'node:worker_threads'
import { serveThread } from '../threads/thread'
import { createLibrary } from './create'
import type { Environments } from './remote'

serveThread(createLibrary(...(workerData as Environments)))
