import { expect, test } from 'vitest'
import { limits } from '../limits'
import { Traffic } from './traffic'

function logged(text, size = Infinity) {
  const traffic = new Traffic()
  traffic.hideKeysOf({ VENDOR_API_KEY: 'plain-secret', HOME: '/home/someone' })
  const { write } = traffic.tap('agent', 'sent')
  const bytes = Buffer.from(`${text}\n`)
  for (let start = 0; start < bytes.length; start += size) write(bytes.subarray(start, start + size))
  return traffic.lines().map((line) => line.text)
}

test.each([
  'in /home/someone with plain-secret',
  '{"_meta":{"api-key":{"apiKey":"typed-secret"}}}',
  'Authorization: Bearer header-secret',
  'invalid key sk-ant-some-secret',
  'proxy http://me:url-secret@proxy',
  '{"result":{"action":"accept","content":{"pin":"form-secret"}}}',
])('no key is kept of %s, however it is split', (text) => {
  for (const size of [1, 7, Infinity])
    expect(logged(text, size)).toEqual([expect.stringMatching(/^(?!.*secret).*\[hidden\]/)])
})

test('lines are cut and the oldest dropped, and a key across the cut is still hidden', () => {
  expect(logged(`${'x'.repeat(limits.trafficLineLength - 5)}plain-secret`)[0]).toMatch(/x\[hidd$/)
  const lines = logged(Array.from({ length: limits.trafficLines * 3 }, (_, index) => index).join('\n'))
  expect([lines.length, lines.at(-1)]).toEqual([limits.trafficLines, String(limits.trafficLines * 3 - 1)])
})
