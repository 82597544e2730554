/** The inspector's thread. */
import { workerData } from 'node:worker_threads'
import { serveThread } from '../threads/thread'
import { createInspector } from './inspector'

serveThread(createInspector(workerData))
