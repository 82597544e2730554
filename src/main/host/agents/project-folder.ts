/** Where a folder is, as the terminal programs see it when they decide on trust. Nothing in it is run or believed. */
import { existsSync, statSync } from 'node:fs'
import { readFile, realpath, stat } from 'node:fs/promises'
import { basename, dirname, join, resolve } from 'node:path'

/** Claude Code's own state is the largest file that is read. */
const maxBytes = 256 * 1024 * 1024

export interface ProjectFolder {
  /** With no link in it. */
  path: string
  /** The top of the git checkout that holds it. */
  checkout?: string
  /** The same, or for a worktree the repository's main checkout. */
  repository?: string
}

export async function locateFolder(cwd: string): Promise<ProjectFolder> {
  const path = await realpath(cwd)
  const checkout = upwards(path).find(isCheckout)
  if (!checkout) return { path }
  return { path, checkout, repository: (await mainCheckout(checkout).catch(() => undefined)) ?? checkout }
}

/** An empty `.git` does not count. Codex's sandbox makes one in each folder that it may write to, such as /tmp. */
export function isCheckout(folder: string): boolean {
  const git = join(folder, '.git')
  return (
    existsSync(git) && (existsSync(join(git, 'HEAD')) || statSync(git, { throwIfNoEntry: false })?.isFile() === true)
  )
}

/** The folder and those above it, up to `top` or else the root. */
export function upwards(folder: string, top?: string): string[] {
  return folder === top || folder === dirname(folder) ? [folder] : [folder, ...upwards(dirname(folder), top)]
}

/** Undefined unless it is a readable plain file: a link to a pipe or a device would never end. */
export async function readPlainFile(path: string): Promise<string | undefined> {
  const found = await stat(path).catch(() => undefined)
  if (!found?.isFile() || found.size > maxBytes) return undefined
  return (await readFile(path, 'utf8').catch(() => undefined))?.replace(/^\uFEFF/, '')
}

/** Any folder can claim to be a worktree, so the repository has to name it in return. */
async function mainCheckout(checkout: string): Promise<string | undefined> {
  const entry = await follow(checkout, '.git', 'gitdir:')
  const common = dirname(dirname(entry))
  if (basename(dirname(entry)) !== 'worktrees' || basename(common) !== '.git') return undefined
  const [named, shared] = await Promise.all([follow(entry, 'gitdir'), follow(entry, 'commondir')])
  return named === join(checkout, '.git') && shared === common ? dirname(common) : undefined
}

/** The real path that one of git's one-line files points to. */
async function follow(folder: string, file: string, prefix = ''): Promise<string> {
  const line = await readPlainFile(join(folder, file))
  if (!line?.startsWith(prefix)) throw new Error(`${file} points nowhere`)
  return realpath(resolve(folder, line.slice(prefix.length).trim()))
}
