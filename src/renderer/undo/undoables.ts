/** What can be undone in the session in view. */
import { useEffect, useMemo, useState } from 'react'
import type { Undoable } from '../../shared/ipc/undo'
import { settle } from '../../shared/problem'
import { type SessionRef, sessionKey } from '../../shared/session'
import { call, on } from '../app/ipc'
import { useView } from '../session/view'
import { withReplayed } from './turn-outcome'

/** Undefined until the host has answered. If it cannot, turns show their logged edits. */
export function useUndoables(ref: SessionRef): Undoable[] | undefined {
  const [loaded, setLoaded] = useState<{ ref: SessionRef; list: Undoable[] }>()
  useEffect(() => {
    let newest = 0
    async function load() {
      const attempt = ++newest
      const outcome = await settle(() => call('undo.list', ref))
      if (attempt === newest) setLoaded({ ref, list: 'value' in outcome ? outcome.value : [] })
    }
    void load()
    const stop = on('undo.changed', (changed) => sessionKey(changed) === sessionKey(ref) && void load())
    return () => {
      newest++
      stop()
    }
  }, [ref])
  const settled = useView(({ transcript }) => transcript.settled)
  // The rest of the active turn changes with every chunk, and is of no use here.
  const latest = useView(({ transcript }) => transcript.active.rows[0])
  return useMemo(
    () => (loaded?.ref === ref ? withReplayed(loaded.list, latest ? [...settled.rows, latest] : []) : undefined),
    [loaded, ref, settled, latest],
  )
}
