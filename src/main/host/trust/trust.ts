/**
 * No agent starts in a folder where its terminal program would ask first, until the user has answered here.
 * Rejoin keeps these answers by itself, and never writes them into an agent's settings.
 */
import { join, relative } from 'node:path'
import type { TrustedFolder } from '../../../shared/ipc/trust'
import { unmasked } from '../../../shared/printable'
import { Failure, type Problem } from '../../../shared/problem'
import type { Agent } from '../agents/agent'
import type { FolderTrust } from '../agents/permissions'
import { locateFolder } from '../agents/project-folder'
import type { Environment } from '../environment'

export interface TrustAnswers {
  get(): TrustedFolder[]
  set(folders: TrustedFolder[]): Promise<void>
}

export class Trust {
  readonly #answers: TrustAnswers
  readonly #environmentOf: (agent: Agent) => Promise<Environment>

  constructor(answers: TrustAnswers, environmentOf: (agent: Agent) => Promise<Environment>) {
    this.#answers = answers
    this.#environmentOf = environmentOf
  }

  list(): TrustedFolder[] {
    return this.#answers.get()
  }

  /** Fails with the question, if there is one. */
  async require(agent: Agent, cwd: string): Promise<void> {
    const { folder, asks, runs, approvals = [] } = await this.#examine(agent, cwd)
    const answer = this.list().find(isAnswerFor({ agent: agent.id, folder }))
    if (!asks || (answer && approvals.every((name) => answer.approvals?.includes(name)))) return
    throw new Failure(question(agent, cwd, folder, runs))
  }

  /** The question to ask before Rejoin itself runs anything of the folder's, such as git's hooks, or else undefined. */
  async questionBeforeRunning(agent: Agent, cwd: string): Promise<Problem | undefined> {
    const { folder, asks, distrusted, runs } = await this.#examine(agent, cwd)
    const isAnswered = this.list().some(isAnswerFor({ agent: agent.id, folder }))
    return isAnswered || !(asks || distrusted) ? undefined : question(agent, cwd, folder, runs)
  }

  /** If the folder would now run other things than were `shown`, those that need approval are asked about again. */
  async grant(agent: Agent, cwd: string, shown: string | undefined): Promise<void> {
    const { folder, runs, approvals: all = [] } = await this.#examine(agent, cwd)
    const approvals = listed(runs) === shown ? all : []
    const earlier = this.list().find(isAnswerFor({ agent: agent.id, folder }))?.approvals ?? []
    const answer = { agent: agent.id, folder, approvals: [...new Set([...earlier, ...approvals])] }
    await this.#answers.set([...this.#allBut(answer), answer])
  }

  withdraw(answer: TrustedFolder): Promise<void> {
    return this.#answers.set(this.#allBut(answer))
  }

  #allBut(answer: TrustedFolder): TrustedFolder[] {
    return this.list().filter((other) => !isAnswerFor(answer)(other))
  }

  async #examine(agent: Agent, cwd: string): Promise<FolderTrust> {
    const [permissions, env] = await Promise.all([agent.permissions?.(), this.#environmentOf(agent)])
    return permissions?.trust?.(cwd, env) ?? { folder: await mainFolder(cwd), asks: true, runs: [] }
  }
}

function question(agent: Agent, cwd: string, folder: string, runs: FolderTrust['runs']): Problem {
  const values = { agent: agent.name, agentId: agent.id, folder, cwd }
  return { key: 'trust.needed', values, detail: listed(runs), remedies: ['trust'] }
}

function listed(runs: FolderTrust['runs']): string | undefined {
  return runs.map(({ file, command }) => unmasked(`${file}: ${command}`)).join('\n') || undefined
}

/** A worktree's folder counts as the same one in its repository. */
async function mainFolder(cwd: string): Promise<string> {
  const { path, checkout = path, repository = checkout } = await locateFolder(cwd)
  return join(repository, relative(checkout, path))
}

function isAnswerFor({ agent, folder }: TrustedFolder): (answer: TrustedFolder) => boolean {
  return (answer) => answer.agent === agent && answer.folder === folder
}
