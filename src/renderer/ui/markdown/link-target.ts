import { webUrl } from '../../../shared/links'

export type LinkTarget = { kind: 'web'; url: string } | { kind: 'path'; path: string; line?: number } | { kind: 'none' }

const longestPath = 1024

/** Agents link to the web and to files, the latter as `src/a.ts:12` or `/abs/a.ts#L12`. Any other scheme is inert. */
export function linkTarget(href: string): LinkTarget {
  const url = webUrl(href)
  if (url) return { kind: 'web', url }
  if (href.length > longestPath) return { kind: 'none' }
  const [, path = '', line] = /^(.*?)(?:(?::|#L)(\d+)(?:[-:C]L?\d+)*)?$/s.exec(href) ?? []
  // Two leading slashes name another machine.
  const local = /^(?![\\/]{2})([a-z]:[\\/])?[^:#][^:]*$/i.test(path)
  // In `tel:123`, what looks like a line number follows a scheme.
  if (!local || (URL.canParse(href) && !/[./\\]/.test(path))) return { kind: 'none' }
  return { kind: 'path', path: path.replaceAll('%20', ' '), line: line ? Number(line) : undefined }
}
