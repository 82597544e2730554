/** Rows as Markdown, for export and the command line. All text from a session passes through `inert-markdown`. */
import { lineDiff } from './diff-lines'
import { codeSpan, fenced, inertMarkdown, literal, plainText, quoted } from './inert-markdown'
import { isLeftBranch, type FileDiff, type PromptBlock } from './items'
import type { Translate } from './locales'
import type { Problem } from './problem'
import type { Row, ToolRow } from './rows'
import type { SessionSummary } from './session'

export function sessionMarkdown(session: SessionSummary, rows: readonly Row[], t: Translate): string {
  const { agent, sessionId, cwd, title = t('common.untitled') } = session
  const facts = [agent, sessionId, cwd].filter(Boolean).map(codeSpan).join(' · ')
  return `${joined([`# ${literal(title)}`, facts, rowsMarkdown(rows, t)])}\n`
}

/** A subagent's rows are quoted under the call that started it. */
export function rowsMarkdown(rows: readonly Row[], t: Translate): string {
  const calls = new Set(rows.filter(({ type }) => type === 'tool_call').map(({ id }) => id))
  const nested = Map.groupBy(rows, ({ parent }) => (parent !== undefined && calls.has(parent) ? parent : undefined))

  function conversation(parent: string | undefined): string {
    const own = nested.get(parent) ?? []
    nested.delete(parent)
    let speaker = ''
    return joined(
      own.flatMap((row) => {
        const text = rowMarkdown(row)
        const next = t(row.type === 'user' ? 'library.you' : 'library.agent')
        if (!text || parent !== undefined || (next === speaker && row.type !== 'user')) return [text]
        speaker = next
        return [`## ${speaker}`, text]
      }),
    )
  }

  function rowMarkdown(row: Row): string {
    switch (row.type) {
      case 'user':
        return joined(row.blocks.map(promptBlock))
      case 'message':
        return inertMarkdown(row.text)
      case 'thought':
        return row.text.trim() && quoted(joined([`*${t('transcript.thought')}*`, inertMarkdown(row.text)]))
      case 'tool_call':
        return toolCall(row)
      case 'compaction':
        return quoted(
          joined([`*${t('transcript.compaction.completed')}*`, inertMarkdown(row.summary ?? row.error ?? '')]),
        )
      case 'turn_result': {
        if (row.stopReason === 'completed') return ''
        const { key, values, detail }: Problem = row.problem ?? { key: `transcript.end.${row.stopReason}` }
        return aside([t(key, values), detail])
      }
      case 'notice':
        return aside([row.sentence && t(row.sentence.key, row.sentence.values), row.text])
      case 'injected':
        return ''
    }
  }

  function promptBlock(block: PromptBlock): string {
    if (block.type === 'text') return plainText(block.text)
    return block.type === 'file' ? codeSpan(block.name) : aside([t('common.image'), block.name])
  }

  function toolCall(call: ToolRow): string {
    const { status = 'completed', exitCode } = call
    const heading = [
      `**${literal(call.name ?? '') || t(isLeftBranch(call.id) ? 'logs.leftBranch' : 'transcript.tool.other')}**`,
      call.command === undefined && literal(call.title ?? ''),
      ...(call.paths ?? []).map(codeSpan),
      status !== 'completed' && t(`transcript.status.${endings[status]}`),
      exitCode && t('transcript.status.exit', { code: String(exitCode) }),
    ]
    const hasOwnPrompt = nested.get(call.id)?.some(({ type }) => type === 'user')
    const subagent = conversation(call.id)
    return joined([
      heading.filter(Boolean).join(' · '),
      call.command && fenced(call.command, 'sh'),
      call.input && Object.keys(call.input).length > 0 ? fenced(JSON.stringify(call.input, null, 2), 'json') : '',
      call.prose && !hasOwnPrompt ? quoted(inertMarkdown(call.prose)) : '',
      ...(call.diffs ?? []).map((diff) => fenced(patch(diff), 'diff')),
      subagent && quoted(subagent),
      call.output?.trim() && fenced(call.output),
      ...(call.images ?? []).map(promptBlock),
    ])
  }

  return conversation(undefined)
}

const endings = {
  pending: 'unfinished',
  running: 'unfinished',
  failed: 'failed',
  rejected: 'rejected',
  cancelled: 'cancelled',
} as const

function aside(words: (string | undefined)[]): string {
  const text = literal(words.filter(Boolean).join(' '))
  return text && `*${text}*`
}

const signs = { added: '+', removed: '-', same: ' ', gap: '@@' }

function patch(diff: FileDiff): string {
  const lines = lineDiff(diff).lines.map(({ kind, text }) => signs[kind] + text)
  return [`--- ${diff.path}`, `+++ ${diff.path}`, ...lines].join('\n')
}

function joined(parts: (string | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n')
}
