/**
 * What Codex's model sees.
 *
 * `world_state` rows hold the text of the instructions, whole or as a merge patch. Older logs have it only in the
 * message that sent it. A compaction replaces everything with its summary and as many of the latest prompts as fit.
 * A fork's log starts with its parent's rows.
 */
import { promptSize } from '../../../../shared/inspector/facts'
import { oneLine } from '../../../../shared/printable'
import type { RowId } from '../../../../shared/rows'
import { unknown } from '../context/disk'
import type { CreateContextReader } from '../context'
import { type Fields, fields, isFields, records, string, time } from '../logs/json'
import { instructionsIn, type SentInstructions, traceInstructions } from './instructions'
import { eventOf, modelItemOf, rowItems } from './rows'
import { createCodexStore } from './store'

export const createContextReader: CreateContextReader = (ledger, environment) => {
  const store = createCodexStore(environment)
  let agentsMd: Fields | 'unrecognised' = {}
  let hadText = false
  let stateAt: number | undefined
  let message: SentInstructions | undefined
  /** The counts of tokens that are still to come from a fork's copy of its parent. */
  let copiedCounts = 0
  /** The prompts that the model sees, each with the start of the message that it was sent as. */
  let prompts: { id: RowId; sentAs?: string }[] = []
  /** Undefined in a pass that starts between a message and its prompt. */
  let lastSent: string | undefined
  /** A compaction that has no id yet, and the messages that have followed it. */
  let compacted: { row: Fields; since: RowId[] } | undefined
  const thread: { own?: string; writing?: string } = {}
  const usage: { calls: number; total?: unknown; size?: number } = { calls: 0 }

  function takeState({ full, state }: Fields, at: number | undefined): void {
    const patch = fields(state).agents_md
    if (patch === undefined && full !== true) return
    const earlier = full === true || patch === null ? {} : fields(agentsMd)
    const recognised = patch == null || (isFields(patch) && Object.entries(patch).every(isKnownField))
    agentsMd = recognised ? { ...earlier, ...fields(patch) } : 'unrecognised'
    stateAt = at
    hadText ||= typeof fields(agentsMd).text === 'string'
  }

  function compact(id: string, row: Fields, since: RowId[]): void {
    // The row is mapped again, for it gave no summary if it was read before the item that names it was written.
    ledger.note(rowItems(row, { legacy: false, offset: 0, image: () => undefined, compactionId: () => id }), undefined)
    const history = fields(row.payload).replacement_history
    if (Array.isArray(history)) {
      const resent = Map.groupBy(records(history).filter(isUserMessage), startOf)
      // Newest first, so that of two prompts with one text the later is the one that was kept.
      prompts = prompts
        .reverse()
        .filter(({ sentAs }) => sentAs === undefined || resent.get(sentAs)?.pop())
        .reverse()
    }
    const kept = new Set([...prompts.map((prompt) => prompt.id), ...since])
    ledger.compactAll(id, (message) => kept.has(message), usage.size)
  }

  return {
    rowsAfter(file, from) {
      thread.own = file.sessionId
      if (from === undefined) copiedCounts = store.copiedCounts(file)
      return store.rowsAfter(file, from)
    },

    take(row, { ids, tokens, compaction }) {
      const { type } = row
      const payload = fields(row.payload)
      if (type === 'session_meta' && (!thread.writing || payload.id === thread.own)) thread.writing = string(payload.id)
      if (type === 'token_usage_record') thread.writing = string(payload.thread_id)
      if (type === 'world_state') takeState(payload, time(row.timestamp))
      const modelItem = modelItemOf(row)
      if (isUserMessage(modelItem)) {
        lastSent = startOf(modelItem)
        message = instructionsIn(modelItem, time(row.timestamp)) ?? message
      }
      for (const id of ids) if (id.startsWith('user:')) prompts.push({ id, sentAs: lastSent })
      if (type === 'compacted') compacted = { row, since: [] }
      compacted?.since.push(...ids)
      if (compacted && compaction) {
        compact(compaction, compacted.row, compacted.since)
        compacted = undefined
      }

      // Counts are written again whenever a rate limit changes. Only a new call moves the running total.
      const total = fields(fields(payload.info).total_token_usage).total_tokens
      if (tokens && promptSize(tokens) > 0 && (total === undefined || total !== usage.total)) {
        Object.assign(usage, { total, size: promptSize(tokens) })
        ledger.call(String(++usage.calls), tokens)
      }
      if (eventOf(row).type === 'token_count' && copiedCounts-- > 0) {
        usage.total = total ?? usage.total
        ledger.inheritAll()
      }
      if (thread.writing !== undefined && thread.writing !== thread.own) ledger.inheritAll()
    },

    async instructions(cwd) {
      if (agentsMd === 'unrecognised') return unknown('inspector.unknown.shape')
      const state = { text: string(agentsMd.text) ?? '', directory: string(agentsMd.directory), at: stateAt }
      const sent = hadText ? state : message && { ...message, directory: message.directory ?? cwd }
      if (!sent || !(hadText || sent.text)) return unknown('inspector.unknown.noRows')
      return { status: 'observed', files: sent.text ? await traceInstructions(sent, environment) : [] }
    },
  }
}

function isKnownField([name, value]: [string, unknown]): boolean {
  return (name !== 'text' && name !== 'directory') || value === null || typeof value === 'string'
}

function isUserMessage({ type, role }: Fields): boolean {
  return type === 'message' && role === 'user'
}

/** The same for a prompt and for its copy in a compaction, which has the text in one piece and no images. */
function startOf({ content }: Fields): string {
  const texts = records(content).flatMap(({ text }) => string(text) ?? [])
  return oneLine(texts.filter((text) => !/^<\/?image\b/.test(text)).join(''))
    .replaceAll(' ', '')
    .slice(0, 80)
}
