/** Compiling takes a sixth of a short command's time, and holds up the window. Call it before loading the rest. */
import { existsSync } from 'node:fs'
import { enableCompileCache } from 'node:module'
import { join } from 'node:path'

/** Node's own place for this is one that other users can write to. The data folder is not made for its sake. */
export function keepCompiledIn(dataFolder: string): void {
  if (existsSync(dataFolder)) enableCompileCache(join(dataFolder, 'compiled'))
}
