/** What can be undone in the session in view. */
import { useEffect, useState } from 'react'
import type { Undoable } from '../../shared/ipc/undo'
import { settle } from '../../shared/problem'
import { type SessionRef, sessionKey } from '../../shared/session'
import { call, on } from '../app/ipc'

/** Undefined until the host has answered. If it cannot, turns show their logged edits. */
export function useUndoables(ref: SessionRef): Undoable[] | undefined {
  const [loaded, setLoaded] = useState<{ ref: SessionRef; list: Undoable[] }>()
  useEffect(() => {
    let latest = 0
    async function load() {
      const attempt = ++latest
      const outcome = await settle(() => call('undo.list', ref))
      if (attempt === latest) setLoaded({ ref, list: 'value' in outcome ? outcome.value : [] })
    }
    void load()
    const stop = on('undo.changed', (changed) => sessionKey(changed) === sessionKey(ref) && void load())
    return () => {
      latest++
      stop()
    }
  }, [ref])
  return loaded?.ref === ref ? loaded.list : undefined
}
