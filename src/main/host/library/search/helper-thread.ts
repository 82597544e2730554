import { builtInAgents } from '../../agents'
import { serveThread } from '../../threads/thread'
import { createHelper } from './helper'

serveThread(createHelper(builtInAgents))
