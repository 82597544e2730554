/**
 * Keeping dsh away during a repair. Its lock is a flock(2) on `session.lock`, which belongs to an open file: so it goes
 * along when the session's folder is moved, and ends with this process however that ends.
 */
import { execFileSync, spawnSync } from 'node:child_process'
import { closeSync, constants, openSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { windowsProgram } from '../../../../commands'
import { fields } from '../../logs/json'
import { lockName } from '../paths'

/** Makes `open` take the lock, on macOS. Node has no name for it. */
const O_EXLOCK = 0x20
const heldElsewhere = 75

export class Locks implements Disposable {
  readonly #descriptors: number[] = []

  /** `unavailable` on Windows, whose dsh uses a semaphore, and where `flock` is missing or the disk has no locks. */
  take(directory: string): 'taken' | 'held' | 'unavailable' {
    if (process.platform === 'win32') return 'unavailable'
    const onOpening = process.platform === 'darwin' ? O_EXLOCK | constants.O_NONBLOCK : 0
    let descriptor: number
    try {
      descriptor = openSync(join(directory, lockName), constants.O_RDWR | constants.O_CREAT | onOpening, 0o600)
    } catch (error) {
      if (fields(error).code === 'EAGAIN') return 'held'
      throw error
    }
    this.#descriptors.push(descriptor)
    if (onOpening) return 'taken'
    const { status } = spawnSync('flock', ['-n', '-E', String(heldElsewhere), '0'], {
      stdio: [descriptor, 'ignore', 'ignore'],
    })
    return status === 0 ? 'taken' : status === heldElsewhere ? 'held' : 'unavailable'
  }

  [Symbol.dispose](): void {
    for (const descriptor of this.#descriptors.splice(0)) closeSync(descriptor)
  }
}

/** The command line of each dsh that runs on this machine. */
export function runningDsh(): string[] {
  return commandLines()
    .filter((words) => words.slice(0, 2).some(isDsh) || words.some((word) => /@deepseek-ai[\\/]dsh/.test(word)))
    .map((words) => words.join(' ').trim())
}

function isDsh(word: string): boolean {
  return /(^|[\\/])(dsh|DeepSeek Harness)(\.(exe|cmd|ps1|[cm]?[jt]s))?$/i.test(word)
}

function commandLines(): string[][] {
  if (process.platform === 'linux') return readdirSync('/proc').filter(Number).map(commandLineOf)
  const listing =
    process.platform === 'win32'
      ? execFileSync(
          windowsProgram('powershell'),
          ['-NoProfile', '-Command', '(Get-CimInstance Win32_Process).CommandLine'],
          {
            windowsHide: true,
            maxBuffer: Infinity,
          },
        )
      : execFileSync('/bin/ps', ['-Aww', '-o', 'args='], { maxBuffer: Infinity })
  const lines = listing.toString().split('\n')
  return lines.map((line) => Array.from(line.matchAll(/"([^"]*)"|\S+/g), ([word, quoted]) => quoted ?? word))
}

function commandLineOf(pid: string): string[] {
  try {
    return readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0')
  } catch {
    return []
  }
}
