import { execFileSync } from 'node:child_process'
import { hostname } from 'node:os'

/** Tells this machine from others that share its home folder. A Mac's host name changes with its network, so it will not do. */
export function machineId(): string {
  if (process.platform !== 'darwin') return hostname()
  try {
    const hardware = execFileSync('/usr/sbin/ioreg', ['-rd1', '-c', 'IOPlatformExpertDevice'], { encoding: 'utf8' })
    // Its start is enough, and a socket's path has only 104 bytes there.
    return /"IOPlatformUUID" = "(\w{8})/.exec(hardware)?.[1] ?? hostname()
  } catch {
    return hostname()
  }
}
