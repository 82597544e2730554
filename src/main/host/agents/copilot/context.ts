/**
 * What Copilot's model sees. The system prompt is logged whenever it changes, with the text of each instruction file
 * but not its path. A compaction runs beside the conversation, and keeps what was said since it began.
 */
import { join } from 'node:path'
import type { InstructionFile } from '../../../../shared/inspector/facts'
import type { RowId } from '../../../../shared/rows'
import type { CreateContextReader } from '../context'
import { observe, plain, readInstructionFile, unknown } from '../context/disk'
import { fields, string } from '../logs/json'
import { locateFolder, upwards } from '../project-folder'
import { isOfSubagent, tokensOf } from './events'
import { copilotHistory } from './log'
import { copilotHome } from './paths'

const instruction = /<custom_instruction>\n([^]*?)\n<\/custom_instruction>/g
const fileNames = ['.github/copilot-instructions.md', 'AGENTS.md', 'CLAUDE.md', '.claude/CLAUDE.md', 'GEMINI.md']

export const createContextReader: CreateContextReader = (ledger, environment) => {
  let texts: string[] | undefined
  let sinceCompacting: Set<RowId> | undefined
  /** A call is logged before its reply. */
  let call: { id: string; tokens: ReturnType<typeof tokensOf> } | undefined

  return {
    rowsAfter: (file, from) => copilotHistory.rowsAfter(file, from),

    take(row, { ids, compaction }) {
      if (isOfSubagent(row)) return
      const data = fields(row.data)
      for (const id of ids) sinceCompacting?.add(id)
      if (row.type === 'system.message' && data.role === 'system')
        texts = Array.from((string(data.content) ?? '').matchAll(instruction), ([, text = '']) => plain(text))
      if (row.type === 'session.usage_record') call = { id: string(row.id) ?? '', tokens: tokensOf(fields(data.usage)) }
      if (call && (row.type === 'session.usage_record' || row.type === 'assistant.message'))
        ledger.call(call.id, call.tokens, ids)
      if (row.type === 'session.compaction_start') sinceCompacting = new Set()
      if (row.type === 'session.info' && data.infoType === 'fork' && string(data.message)?.startsWith('Forked from'))
        ledger.inheritAll()
      if (!compaction) return
      const kept = sinceCompacting ?? new Set(ids)
      sinceCompacting = undefined
      if (data.success !== false) ledger.compactAll(compaction, (id) => kept.has(id))
    },

    async instructions(cwd) {
      if (!texts) return unknown('inspector.unknown.noRows')
      const { path = cwd, checkout = path } = await locateFolder(cwd).catch(() => ({
        path: undefined,
        checkout: undefined,
      }))
      const paths = upwards(path, checkout).flatMap((folder) => fileNames.map((name) => join(folder, name)))
      const onDisk = await Promise.all(
        [join(copilotHome(environment), 'copilot-instructions.md'), ...paths].map(async (file) => {
          const found = await readInstructionFile(file)
          return { file, text: typeof found === 'string' ? undefined : plain(found.text) }
        }),
      )
      const files = texts.map(async (text): Promise<InstructionFile> => {
        const same = onDisk.find((found) => found.text === text)
        return same ? { ...(await observe(same.file, text, () => true)), inferred: true } : { text, disk: 'unknown' }
      })
      return { status: 'observed', files: await Promise.all(files) }
    },
  }
}
