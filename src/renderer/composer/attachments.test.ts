import { fileURLToPath } from 'node:url'
import { expect, test } from 'vitest'
import { attachmentsFrom, checkSendable, fileUri } from './attachments'

const refusal = (key: string) => expect.objectContaining({ problem: expect.objectContaining({ key }) })

test.for(['/home/a b/#1 100%?/说明\\.md', 'C:\\Users\\a b\\#1.md', '\\\\server\\share\\a b.md'])(
  'the link to %s leads back to it',
  (path) => expect(fileURLToPath(fileUri(path), { windows: !path.startsWith('/') })).toBe(path),
)

test('a file that is no image goes by its path, and is refused without one', async () => {
  const files = [new File(['<svg/>'], 'a.svg', { type: 'image/svg+xml' })]
  expect(await attachmentsFrom(files, [], () => '/a.svg')).toEqual([
    { type: 'file', name: 'a.svg', uri: 'file:///a.svg' },
  ])
  await expect(attachmentsFrom(files, [], () => '')).rejects.toEqual(refusal('composer.attach.notOnDisk'))
})

test('the limits count what is already attached', async () => {
  const photo = new File([new Uint8Array(6e6)], 'a.png', { type: 'image/png' })
  const attached = [{ type: 'image' as const, mimeType: 'image/png', data: 'A'.repeat(20e6) }]
  await expect(attachmentsFrom([photo], attached, () => '')).rejects.toEqual(refusal('composer.attach.tooLarge'))
  const many = Array.from({ length: 100 }, () => new File([], 'a.txt'))
  await expect(attachmentsFrom(many, attached, () => '/a')).rejects.toEqual(refusal('composer.attach.tooMany'))
})

test('an image is refused for an agent that takes none', () => {
  const images = [{ type: 'image' as const, mimeType: 'image/png', data: 'AAAA' }]
  expect(() => checkSendable(images, 'Agent', false)).toThrow('composer.attach.noImages')
  expect(() => checkSendable(images, 'Agent', true)).not.toThrow()
})
