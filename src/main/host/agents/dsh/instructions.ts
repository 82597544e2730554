/**
 * The instruction files in force in a dsh session: the changes that the `agent-instructions` messages on the surface
 * record, folded by scope. Files come in the order of their latest change.
 */
import { hash } from 'node:crypto'
import { join, resolve } from 'node:path'
import type { Instructions } from '../../../../shared/inspector/facts'
import type { Environment } from '../../environment'
import { observe, unknown } from '../context/disk'
import { agentHome } from '../logs/files'
import { type Fields, fields, list, parseFields, records, string } from '../logs/json'
import { dshHome } from './paths'

interface Message {
  data: Fields
  /** The session's folder at the time, if it had moved. */
  folder?: string
  /** What its paths are relative to, itself relative to the folder. */
  projectRoot: string
}

interface Change {
  action: 'set' | 'replace' | 'remove'
  scope: string
  path: string
  digest?: string
}

const frameEnd = '</system-reminder>'
const escapedFrameEnd = String.raw`<\/system-reminder>`

export class InstructionMessages {
  readonly #environment: Environment
  readonly #messages = new Map<number, Message>()
  #folder?: string
  #projectRoot = ''

  constructor(environment: Environment) {
    this.#environment = environment
  }

  take(seq: number, type: unknown, data: Fields): void {
    if (type === 'working-directory/change') this.#folder = string(data.cwd)
    const { kind, baselineIdentity } = fields(data.source)
    if (type !== 'user/message' || kind !== 'agent-instructions') return
    this.#projectRoot = string(parseFields(string(baselineIdentity) ?? '')?.projectRoot) ?? this.#projectRoot
    this.#messages.set(seq, { data, folder: this.#folder, projectRoot: this.#projectRoot })
  }

  async inForce(surface: readonly number[], cwd: string): Promise<Instructions> {
    if (this.#messages.size === 0) return unknown('inspector.unknown.noRows')
    const byScope = new Map<string, { change: Change; siblings: Change[]; message: Message }>()
    for (const message of surface.flatMap((seq) => this.#messages.get(seq) ?? [])) {
      const siblings = changesIn(fields(message.data.source))
      if (!siblings) return unknown('inspector.unknown.shape')
      for (const change of siblings) {
        byScope.delete(change.scope)
        if (change.action !== 'remove') byScope.set(change.scope, { change, siblings, message })
      }
    }
    const files = Array.from(byScope.values(), ({ change, siblings, message }) => {
      const { digest } = change
      const matches = (text: string) =>
        [text, text.replace(/^\uFEFF/, '')].some((form) => hash('sha1', form) === digest)
      const text = sectionOf(message.data.content, change, siblings)
      return observe(this.#locate(change, message, cwd), text, digest === undefined ? undefined : matches)
    })
    return { status: 'observed', files: await Promise.all(files) }
  }

  /** A home-level file whose home is not known here keeps the path that the model was shown. */
  #locate({ scope, path }: Change, { folder, projectRoot }: Message, cwd: string): string {
    if (!/^(user|agents)-global\0/.test(scope)) return resolve(cwd, folder ?? '', projectRoot, path)
    const [start = '', ...rest] = path.split('/')
    const home = new Map([
      ['~', agentHome(this.#environment, 'HOME', '')],
      ['$DSH_HOME', dshHome(this.#environment)],
      ['$DSH_AGENTS_HOME', this.#environment.DSH_AGENTS_HOME],
    ]).get(start)
    return home ? join(home, ...rest) : path
  }
}

function changesIn({ form, changes }: Fields): Change[] | undefined {
  return form === 'instructions' && Array.isArray(changes) && list(changes).every(isChange) ? changes : undefined
}

function isChange(value: unknown): value is Change {
  const { action, scope, path, digest = '' } = fields(value)
  const isAction = action === 'set' || action === 'replace' || action === 'remove'
  return isAction && [scope, path, digest].every((field) => typeof field === 'string')
}

/** A file's text within a message: from its heading to that of another of the message's files, or to the frame's end. */
function sectionOf(content: unknown, change: Change, siblings: Change[]): string | undefined {
  const heading = ({ path }: Change) => {
    const shown = RegExp.escape(path.replaceAll(frameEnd, escapedFrameEnd))
    return `^(?:Instructions (?:from|removed): ${shown}\\n|(?:Additional|Updated) instructions from: ${shown}\\n\\n.*\\n)`
  }
  const ends = [...siblings.filter((other) => other !== change).map(heading), frameEnd, '(?![^])']
  const section = new RegExp(`${heading(change)}([^]*?)(?:${ends.join('|')})`, 'm')
  const texts = records(content).map((block) => section.exec(string(block.text) ?? '')?.[1])
  return texts
    .findLast((text) => text !== undefined)
    ?.replaceAll(escapedFrameEnd, frameEnd)
    .trim()
}
