import { expect, onTestFinished, test } from 'vitest'
import { createSandbox } from '../../../../../e2e/support/sandbox'
import { configuredMode } from './configured-mode'

const free = 'sandbox_mode = "danger-full-access"\napproval_policy = "never"'

test.each([
  ['model = "any"', '', undefined],
  ['sandbox_mode = "read-only"', '', 'read-only'],
  ['\uFEFFsandbox_mode = "workspace-write" # mine\r\n', '', 'workspace-write'],
  ['approval_policy = "untrusted"', '', 'read-only'],
  ['approvals_reviewer = "auto_review"', '', 'agent'],
  ['sandbox_mode = "danger-full-access"', '', 'workspace-write'],
  [free, '', 'agent-full-access'],
  [`profile = "safe"\n${free}\n[profiles.safe]\nsandbox_mode = "read-only"`, '', 'read-only'],
  ['default_permissions = ":read-only"', '', 'read-only'],
  ['default_permissions = "mine"', '', undefined],
  ['sandbox_mode = ', '', 'read-only'],
  [free, 'sandbox_mode = "read-only"', 'read-only'],
  ['sandbox_mode = "read-only"', free, 'read-only'],
  ['', free, undefined],
  ['default_permissions = "mine"', 'default_permissions = ":workspace"', undefined],
  ['default_permissions = "mine"', 'sandbox_mode = "read-only"', 'read-only'],
  ['default_permissions = ":workspace"', 'sandbox_mode = "read-only"', 'read-only'],
  ['[projects."~/project"]\ntrust_level = "untrusted"', '', 'read-only'],
  ['[projects."~"]\ntrust_level = "untrusted"\n[projects."~/project"]\ntrust_level = "trusted"', '', undefined],
])('%j in a project with %j starts in %s', async (user, project, mode) => {
  const box = createSandbox({ agents: false })
  onTestFinished(box.remove)
  box.write('.codex/config.toml', user.replaceAll('~', box.home))
  box.write('project/.codex/config.toml', project)
  expect(await configuredMode(box.project, box.env)).toBe(mode)
})
