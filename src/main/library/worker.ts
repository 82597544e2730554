/** The library's thread. Its environment comes as `workerData`. */
import { parentPort, workerData } from 'node:worker_threads'
import { createLibrary } from './create'
import { serve } from './protocol'

if (parentPort) serve(createLibrary(workerData), parentPort)
