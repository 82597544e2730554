/** Runs Node with the given arguments, on a virtual display where Linux has no real one. */
import { run } from './run.js'

const command = [process.execPath, ...process.argv.slice(2)]
const headless = process.platform === 'linux' && !process.env.DISPLAY
const [program, ...args] = headless ? ['xvfb-run', '-a', '-s', '-screen 0 1920x1280x24', ...command] : command
run(program, args)
