import { expect, onTestFinished, test } from 'vitest'
import { createSandbox } from '../../../e2e/support/sandbox'
import { configuredNames } from './ssh-config'

test('names the machines of a config and of what it includes, and no pattern', async () => {
  const box = createSandbox({ agents: false })
  onTestFinished(box.remove)
  expect(await configuredNames(box.home)).toEqual([])
  box.write(
    '.ssh/config',
    '\uFEFFInclude config.d/* config\r\nHost dev "build" # old\r\n  HostName 10.0.0.1\r\nhost=*.lan !gate -x\r\n',
  )
  box.write('.ssh/config.d/work', 'Include ~/more\nHOST\tdev gpu-1\n')
  box.write('more', 'Host pi')
  expect(await configuredNames(box.home)).toEqual(['dev', 'build', 'gpu-1', 'pi'])
})
