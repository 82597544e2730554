/** The entry of the `rejoin` subcommands. It imports nothing of Electron, so it needs no display. */
import { keepCompiledIn } from '../compile-cache'
import { dataFolder } from '../storage/data-folder'

keepCompiledIn(dataFolder())
const [{ main }, { createOutput }] = await Promise.all([import('./main'), import('./output')])

// The reader has all that it wants, as `head` does.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') console.error(`rejoin: ${error.message}`)
  process.exit(error.code === 'EPIPE' ? 0 : 1)
})

process.exitCode = await main(process.argv.slice(2), process.env, createOutput(process))
