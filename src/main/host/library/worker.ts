/** The library's thread. Its environment comes as `workerData`. */
import { workerData } from 'node:worker_threads'
import { serve } from '../threads/serve'
import { createLibrary } from './create'
import { type Heard, servedLibrary } from './protocol'

serve((emit: (heard: Heard) => void) => servedLibrary(createLibrary(workerData), emit))
