import type { ReactNode } from 'react'
import { call } from '../../app/ipc'
import { report } from '../../app/toasts'
import { PathLink } from '../path-link'
import { linkTarget } from './link-target'

export function Link({ href, children }: { href: string; children: ReactNode }) {
  const target = linkTarget(href)
  if (target.kind === 'none') return children
  if (target.kind === 'path') {
    return (
      <PathLink path={target.path} line={target.line} className="text-accent">
        {children}
      </PathLink>
    )
  }
  return (
    <a
      href={target.url}
      title={target.url}
      draggable={false}
      onClick={(event) => {
        event.preventDefault()
        call('system.openLink', target.url).catch(report)
      }}
    >
      {children}
    </a>
  )
}
