/** The thread that reads the model calls. */
import { builtInAgents } from '../agents'
import { serveThread } from '../threads/thread'
import { UsageReader } from './reader'
import { createService } from './service'

serveThread(createService(new UsageReader(builtInAgents)))
