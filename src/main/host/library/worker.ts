/** The library's thread. It has no sessions until it is given an environment. */
import { collectOnceIdle } from '../threads/garbage'
import { serveThread } from '../threads/thread'
import { createLibrary } from './create'

serveThread(createLibrary())
// Node can be built without an inspector.
collectOnceIdle().catch(() => {})
