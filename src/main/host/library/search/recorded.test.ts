import { describe, expect, test } from 'vitest'
import { headerOf, writeLog } from '../../../../../e2e/support/dsh/files'
import { hasRecordings, loadRecording, recordedNames } from '../../../../../e2e/support/dsh/recordings'
import { RowMaker } from '../../../../../e2e/support/dsh/rows'
import { scratchStore, storeOf } from '../../../../../e2e/support/stores'
import { visibleTexts } from '../../../../shared/visible-text'
import { createLibrary } from '../create'
import { search } from '../../../../../e2e/support/searching'
import { readConversation } from '../read-all'

describe('logs that the agents wrote', () => {
  /** Searches a library with nothing in memory for a few phrases of each row that can be seen. */
  async function missedPhrases(home, agent, sessionId) {
    const { store } = storeOf(agent, home)
    const { rows } = await readConversation(store, await store.locate(sessionId))
    const texts = rows.flatMap((row) => visibleTexts(row, false))
    const phrases = new Set(texts.flatMap((whole) => [whole.slice(0, 24), whole.slice(-24)]))
    expect(phrases.size).toBeGreaterThan(0)
    const missed = []
    for (const phrase of phrases) {
      const library = createLibrary({ HOME: home })
      const found = (await search(library, { text: phrase, phrase: true })).find(
        (result) => result.sessionId === sessionId,
      )
      await library.close()
      if (!found?.matches.some((match) => match.rowId)) missed.push(phrase)
    }
    return missed
  }

  test.each(['claude', 'codex'])('%s: all that can be seen is found on disk', async (agent) => {
    const { home, addRecording } = scratchStore(agent)
    expect(await missedPhrases(home, agent, addRecording())).toEqual([])
  })

  test.runIf(hasRecordings)('dsh: all that can be seen is found on disk', async () => {
    for (const name of recordedNames) {
      const { home, folder } = scratchStore('dsh')
      const { header, rows } = loadRecording(name)
      writeLog(
        folder,
        { ...header, origin: undefined, delegationDepth: 0 },
        rows.map((row) => [row]),
      )
      expect([name, await missedPhrases(home, 'dsh', header.id)]).toEqual([name, []])
    }
  })

  test('dsh: so is a prompt that was blocked', async () => {
    const { home, folder } = scratchStore('dsh')
    const rows = new RowMaker()
    rows.startTurn('Delete it')
    const queued = rows.take()
    rows.endTurn({ kind: 'blocked' })
    writeLog(folder, headerOf({ id: 's', cwd: home }), [queued, rows.take()])
    expect(await missedPhrases(home, 'dsh', 's')).toEqual([])
  })
})
