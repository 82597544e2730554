/** Under the adapter, Claude Code keeps the copies of edited files that `/rewind` needs only if it is asked to. */
import { homeOf } from '../../../paths'
import type { Launch } from '../adapter'
import { readSettings } from './permissions/settings'

/** Unless the user has turned them off for the terminal too. */
export async function withCheckpoints(launch: Launch): Promise<Launch> {
  const { state, layers } = await readSettings(homeOf(launch.env), launch.env)
  const chosen = [state, ...layers.map(({ settings }) => settings)].map((one) => one.fileCheckpointingEnabled)
  if (chosen.findLast((value) => value !== undefined) === false) return launch
  return { ...launch, env: { CLAUDE_CODE_ENABLE_SDK_FILE_CHECKPOINTING: '1', ...launch.env } }
}
