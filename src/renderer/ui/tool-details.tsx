import { type ReactNode, use } from 'react'
import { lineDiff } from '../../shared/diff-lines'
import type { ToolCall } from '../../shared/items'
import { t } from '../app/preferences'
import { besideDiffs } from './beside-diffs'
import { Clipped } from './clipped'
import { Code } from './code-block'
import { CopyButton } from './copy-button'
import { DiffCounts, DiffView } from './diff-view'
import { Markdown } from './markdown/markdown'
import { PathLink } from './path-link'
import { Sought, useSought } from './sought'
import { TerminalOutput } from './terminal-output'

/**
 * All that is known of a tool call: what it was asked to do, and what came of it. Nothing when nothing is known.
 * What would only repeat the rest is left out, unless it holds the match that is sought.
 */
export function ToolDetails({ call, children }: { call: ToolCall; children?: ReactNode }) {
  const { command, prose, diffs = [], output, status } = call
  const input = besideDiffs(call.input ?? {}, diffs)
  const field = use(Sought)?.field
  const paths = [...new Set(call.paths)].filter(
    (path) => (!command || field === `path:${path}`) && !diffs.some((diff) => diff.path === path),
  )
  // A diff says more than "the file was updated", unless the edit failed.
  const showOutput = diffs.length === 0 || status === 'failed' || field === 'output'
  return (
    <div className="divide-y overflow-hidden rounded-lg border bg-sunken empty:hidden">
      {field === 'title' && call.title && (
        <div className="px-3 py-2 wrap-anywhere whitespace-pre-wrap">
          <Clipped text={call.title} field="title" lines={20} characters={2000}>
            {(shown) => shown}
          </Clipped>
        </div>
      )}
      {command && (
        <div className="flex items-start">
          <div className="min-w-0 flex-1">
            <Clipped text={command} field="command" lines={300} characters={30_000}>
              {(shown) => <Code code={shown} language="shell" />}
            </Clipped>
          </div>
          <CopyButton text={command} label={t('common.copyCommand')} className="m-0.75" />
        </div>
      )}
      {paths.length > 0 && (
        <div className="max-h-40 overflow-y-auto px-3 py-1.5 font-mono text-code">
          {paths.map((path) => (
            <PathLine key={path} path={path} />
          ))}
        </div>
      )}
      {prose && (
        <div className="px-3 py-2">
          <Markdown text={prose} field="prose" />
        </div>
      )}
      {Object.keys(input).length > 0 && <Arguments input={input} />}
      {diffs.map((diff, index) => (
        <div key={index}>
          <div className="flex items-center gap-2 border-b px-3 py-1.5 font-mono text-code">
            <PathLine path={diff.path} />
            <DiffCounts {...lineDiff(diff)} />
          </div>
          <DiffView diff={diff} field={`diff:${index}`} />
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

/** A path that holds the match is shown whole. */
function PathLine({ path }: { path: string }) {
  const sought = useSought(`path:${path}`)
  return (
    <div data-sought={sought?.nth} className="flex min-w-0">
      <PathLink path={path} className={sought ? 'wrap-anywhere' : 'truncate'}>
        {sought && path}
      </PathLink>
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
