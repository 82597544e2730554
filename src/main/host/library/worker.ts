/** The library's thread. It has no sessions until it is given an environment. */
import { serveThread } from '../threads/thread'
import { createLibrary } from './create'

serveThread(createLibrary())
