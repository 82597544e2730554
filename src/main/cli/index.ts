/** The entry of the `rejoin` subcommands. It imports nothing of Electron, so it needs no display. */
import { existsSync } from 'node:fs'
import { enableCompileCache } from 'node:module'
import { join } from 'node:path'
import { dataFolder } from '../storage/data-folder'

// Compiling takes a sixth of a short command's time. Node's own place for this is one that other users can write to.
if (existsSync(dataFolder())) enableCompileCache(join(dataFolder(), 'compiled'))
const [{ main }, { createOutput }] = await Promise.all([import('./main'), import('./output')])

// The reader has all that it wants, as `head` does.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') console.error(`rejoin: ${error.message}`)
  process.exit(error.code === 'EPIPE' ? 0 : 1)
})

process.exitCode = await main(process.argv.slice(2), process.env, createOutput(process))
