/** The entry on another machine. The script in `far-script.ts` starts it, on plain Node. */
import type { Greeting } from '../greeting'
import { dataFolder } from './places'

process.env.REJOIN_DATA_FOLDER = dataFolder
const [mark, job, build = '', client = '', wish] = process.argv.slice(2)
const say = (text: string) => void process.stdout.write(`\n${mark} ${text}\n`)

if (job === 'host') (await import('./serve')).serveHost(build)
else if (job === 'command') await (await import('./command')).serveCommand(say)
else process.exitCode = await (await import('./link')).link({ build, client, wish: wish as Greeting['wish'] }, say)
