/** What differs on macOS and Windows in reaching a machine, with their programs played by stand-ins. */
import { execFileSync } from 'node:child_process'
import { chmodSync } from 'node:fs'
import { afterEach, expect, onTestFinished, test, vi } from 'vitest'
import { createSandbox } from '../../../e2e/support/sandbox'
import { attempt } from './attempt'
import { machineId } from './far/machine-id'
import { openTransport } from './transport'

vi.mock('node:child_process', { spy: true })
const passFor = (platform: NodeJS.Platform) => vi.spyOn(process, 'platform', 'get').mockReturnValue(platform)
afterEach(() => void vi.restoreAllMocks())

test('a Mac is known by its hardware, whatever the network calls it', () => {
  passFor('darwin')
  vi.mocked(execFileSync).mockReturnValueOnce(
    '  {\n    "IOPlatformUUID" = "0A1B2C3D-1111-2222-3333-444455556666"\n  }\n',
  )
  expect(machineId()).toBe('0A1B2C3D')
})

test.each(['linux', 'win32'] as const)('on %s, ssh only asks if somebody can answer', async (platform) => {
  const box = createSandbox({ agents: false })
  onTestFinished(box.remove)
  chmodSync(box.write('../bin/ssh', '#!/bin/sh\necho "$*"'), 0o755)
  const surroundings = { folder: box.home, environment: Promise.resolve(box.env) }
  const pretence = passFor(platform)
  const words = await attempt('dev', surroundings, { signal: new AbortController().signal }, async (way) => {
    pretence.mockRestore()
    return (await openTransport({ name: 'dev' }, way)).lines.next()
  })
  expect(words.includes('BatchMode=yes')).toBe(platform === 'win32')
})
