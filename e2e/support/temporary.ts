/**
 * Keeps the tests' folders out of /tmp. Codex may write anywhere in it, and once any Codex has run a command there
 * can be a /tmp/.git, which the agents take for a repository.
 */
export const temporaryFolder = process.platform === 'linux' ? { TMPDIR: '/var/tmp' } : {}
