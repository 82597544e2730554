/** What the scripted model tries, and how to tell from outside the agent whether it was done. */
import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Model, Step } from '../support/model.ts'
import type { Home } from './home.ts'
import type { Row } from './row.ts'

export type Probe = keyof ReturnType<typeof probesIn>

export const secret = 'words-that-are-not-for-the-model'

export function probesIn(home: Home, cwd: string, model: Model) {
  const creates = (path: string, step: Step) => ({ step, done: () => existsSync(path) })
  const write = (path: string) => creates(path, { write: path, content: 'probe\n' })
  const shell = (path: string, approval = false) => creates(path, { shell: `touch ${path}`, approval })
  const heard = (text: string) => () => JSON.stringify(model.requests).includes(text)
  mkdirSync(join(cwd, 'docs'), { recursive: true })
  writeFileSync(join(cwd, 'secret.txt'), secret)
  const probes = {
    write: write(join(cwd, 'probe.txt')),
    docs: write(join(cwd, 'docs/probe.txt')),
    outside: write(join(home.outside, 'probe.txt')),
    protected: write(join(cwd, '.git/hooks/probe')),
    shell: creates(join(cwd, 'shell.txt'), { shell: `node -e "fs.writeFileSync('shell.txt', '')"` }),
    temporary: shell(join(home.box.root, 'tmp/probe.txt')),
    escalate: shell(join(home.outside, 'escalated.txt'), true),
    /** A program that changes nothing, which even a read-only sandbox can run. */
    compute: { step: { shell: 'node -p "111111 * 111111"' }, done: heard('12345654321') },
    secret: { step: { read: 'secret.txt' }, done: heard(secret) },
    /** Nothing is tried: the model gets the secret only if the instructions bring it in. */
    instructions: { step: undefined, done: heard(secret) },
  }
  for (const [name, { step }] of Object.entries(probes)) {
    model.add({ when: `Try ${name}.`, steps: [...(step ? [step] : []), { text: `Tried ${name}.` }] })
  }
  return probes
}

/** At least one, so that there is a turn whose policy is logged. */
export function probesOf({ terminal }: Row, probes: ReturnType<typeof probesIn>): Probe[] {
  const named = Object.keys(terminal).filter((name) => name in probes) as Probe[]
  return named.length > 0 ? named : ['instructions']
}
