import { expect, onTestFinished, test } from 'vitest'
import { readFile } from 'node:fs/promises'
import { createSandbox } from '../../../../../../e2e/support/sandbox'
import { accountPolicy, devicePolicy } from './layers'

function sandbox() {
  const box = createSandbox({ agents: false })
  onTestFinished(box.remove)
  return box
}

const configs = (layers) => layers.map(({ config }) => config)

test('an account’s settings that had run out before Codex started do not count', async () => {
  const box = sandbox()
  const bundle = { config_toml: { enterprise_managed: [{ contents: 'a = 1' }] } }
  const signed_payload = { expires_at: new Date(2000).toISOString(), bundle }
  box.write('cloud-config-bundle-cache.json', JSON.stringify({ signed_payload }))
  expect(configs((await accountPolicy(box.home, 1000)).settings)).toEqual([{ a: 1 }])
  expect((await accountPolicy(box.home, 3000)).settings).toEqual([])
})

test('a user’s managed preferences go over the computer’s, and unreadable ones are not passed over', async () => {
  const box = sandbox()
  const read = () => devicePolicy('/Users/me', box.home, (file) => readFile(file, 'utf8'))
  const values = { config_toml_base64: btoa('a = 1'), requirements_toml_base64: `${btoa('b = 1')}\n` }
  box.write('com.openai.codex.plist', JSON.stringify(values))
  box.write('me/com.openai.codex.plist', JSON.stringify({ config_toml_base64: btoa('a = 2') }))
  expect(configs((await read()).settings)).toEqual([{ a: 1 }, { a: 2 }])
  expect(configs((await read()).requirements)).toEqual([{ b: 1 }, {}])
  box.write('me/com.openai.codex.plist', 'damaged')
  expect(configs((await read()).settings)).toEqual([{ a: 1 }, undefined])
})
