import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { type Bench, createFixture } from './fixture.ts'

export const adapters = {
  claude: 'claude-agent-acp',
  codex: 'codex-acp',
  dsh: 'dsh',
  opencode: 'opencode',
  gemini: 'gemini',
  copilot: 'copilot',
}

/** A small store, the long session included, whose adapter is the flood agent. */
export function floodFixture({ agent, seed }: Bench) {
  const fixture = createFixture({ agent, seed, sessions: 8, turns: 3 })
  const script = `#!/bin/sh\n[ "$1" = --version ] && exec echo 1.0.0\nexec node '${join(import.meta.dirname, 'flood-agent.ts')}'\n`
  writeFileSync(join(fixture.box.bin, adapters[agent]), script, { mode: 0o755 })
  return fixture
}
