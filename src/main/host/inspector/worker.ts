/** The inspector's thread. */
import { workerData } from 'node:worker_threads'
import type { FactsUpdate } from '../../../shared/ipc/inspector'
import { serve } from '../threads/serve'
import { createInspector } from './inspector'

serve((emit: (update: FactsUpdate) => void) => createInspector(workerData, emit))
