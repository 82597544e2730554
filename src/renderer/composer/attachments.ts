/** Images travel inside the prompt. Every other file is passed by its path, for the agent to read. */
import type { PromptBlock } from '../../shared/items'
import { Failure } from '../../shared/problem'

const maxAttachments = 100
/** In base64 this still fits the 32 MiB that an ACP message may have. */
const maxImageMegabytes = 20
/** The formats that the models' APIs take. */
const imageTypes = new Set(['image/png', 'image/jpeg', 'image/gif', 'image/webp'])

/** Refuses before it reads anything. `pathOf` gives an empty path for a file that is not on disk. */
export async function attachmentsFrom(
  files: File[],
  attached: PromptBlock[],
  pathOf: (file: File) => string | Promise<string>,
): Promise<PromptBlock[]> {
  const images = files.filter(({ type }) => imageTypes.has(type))
  checkLimits(attached, files.length, sum(images.map(({ size }) => size)))
  return Promise.all(
    files.map(async (file): Promise<PromptBlock> => {
      const { name, type: mimeType } = file
      if (images.includes(file)) {
        const bytes = await file.bytes().catch(() => new Uint8Array())
        if (bytes.length === 0) throw new Failure({ key: 'composer.attach.unreadable', values: { name } })
        return { type: 'image', name, mimeType, data: bytes.toBase64() }
      }
      const path = await pathOf(file)
      if (!path) throw new Failure({ key: 'composer.attach.notOnDisk', values: { name } })
      return { type: 'file', name, uri: fileUri(path) }
    }),
  )
}

/** `images` is undefined until the agent has said what it takes. */
export function checkSendable(attachments: PromptBlock[], agent: string, images: boolean | undefined): void {
  checkLimits(attachments)
  if (images === false && attachments.some(({ type }) => type === 'image')) {
    throw new Failure({ key: 'composer.attach.noImages', values: { agent } })
  }
}

function checkLimits(attached: PromptBlock[], moreFiles = 0, moreImageBytes = 0): void {
  if (attached.length + moreFiles > maxAttachments) {
    throw new Failure({ key: 'composer.attach.tooMany', values: { limit: maxAttachments } })
  }
  const base64 = sum(attached.map((block) => (block.type === 'image' ? (block.data?.length ?? 0) : 0)))
  if (Math.floor(base64 * 0.75) + moreImageBytes > maxImageMegabytes * 1e6) {
    throw new Failure({ key: 'composer.attach.tooLarge', values: { limit: maxImageMegabytes } })
  }
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0)
}

/** What `@path` attaches. */
export function mentionedFile(cwd: string, path: string): Extract<PromptBlock, { type: 'file' }> {
  return { type: 'file', name: path, uri: fileUri(`${cwd.replace(/[\\/]$/, '')}/${path}`) }
}

/** Takes an absolute POSIX, Windows drive or UNC path. */
export function fileUri(path: string): string {
  const encoded = (parts: string[]) => parts.map(encodeURIComponent).join('/')
  if (path.startsWith('/')) return `file://${encoded(path.split('/'))}`
  const [root, ...parts] = path.split(/[\\/]+/)
  return root ? `file:///${root}/${encoded(parts)}` : `file://${encoded(parts)}`
}
