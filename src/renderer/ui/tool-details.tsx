import type { ReactNode } from 'react'
import { lineDiff } from '../../shared/diff-lines'
import type { ToolCall } from '../../shared/items'
import { t } from '../app/preferences'
import { Clipped } from './clipped'
import { Code } from './code-block'
import { CopyButton } from './copy-button'
import { DiffCounts, DiffView } from './diff-view'
import { Markdown } from './markdown/markdown'
import { PathLink } from './path-link'
import { TerminalOutput } from './terminal-output'

/** All that is known of a tool call: what it was asked to do, and what came of it. Nothing when nothing is known. */
export function ToolDetails({ call, children }: { call: ToolCall; children?: ReactNode }) {
  const { command, prose, input = {}, diffs = [], output, status } = call
  const paths = call.paths?.filter((path) => !command && !diffs.some((diff) => diff.path === path)) ?? []
  // A diff says more than "the file was updated", unless the edit failed.
  const showOutput = diffs.length === 0 || status === 'failed'
  return (
    <div className="divide-y overflow-hidden rounded-lg border bg-sunken empty:hidden">
      {command && (
        <div className="flex items-start">
          <div className="min-w-0 flex-1">
            <Clipped text={command} lines={300} characters={30_000}>
              {(shown) => <Code code={shown} language="shell" />}
            </Clipped>
          </div>
          <CopyButton text={command} label={t('common.copyCommand')} className="m-0.75" />
        </div>
      )}
      {paths.length > 0 && (
        <div className="flex max-h-40 flex-col items-start overflow-y-auto px-3 py-1.5 font-mono text-code">
          {paths.map((path, index) => (
            <PathLink key={index} path={path} className="shrink-0 truncate" />
          ))}
        </div>
      )}
      {prose && (
        <div className="px-3 py-2">
          <Markdown text={prose} />
        </div>
      )}
      {Object.keys(input).length > 0 && <Arguments input={input} />}
      {diffs.map((diff, index) => (
        <div key={index}>
          <div className="flex items-center gap-2 border-b px-3 py-1.5 font-mono text-code">
            <PathLink path={diff.path} className="truncate" />
            <DiffCounts {...lineDiff(diff)} />
          </div>
          <DiffView diff={diff} />
        </div>
      ))}
      {showOutput && output?.trim() && (
        <div>
          <TerminalOutput text={output} keep={command ? 'end' : 'start'} />
        </div>
      )}
      {children}
    </div>
  )
}

function Arguments({ input }: { input: Record<string, unknown> }) {
  return (
    <dl className="grid grid-cols-[auto_1fr] gap-x-4 px-3 py-2 font-mono text-code">
      {Object.entries(input).map(([name, value]) => (
        <div key={name} className="contents">
          <dt className="max-w-48 truncate text-faint">{name}</dt>
          <dd className="min-w-0 wrap-anywhere whitespace-pre-wrap">
            <Clipped
              text={typeof value === 'string' ? value : (JSON.stringify(value, undefined, 2) ?? '')}
              lines={20}
              characters={2000}
            >
              {(shown) => shown}
            </Clipped>
          </dd>
        </div>
      ))}
    </dl>
  )
}
