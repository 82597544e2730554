import { type SessionRef, sessionKey } from '../../shared/session'
import { sessionBlock } from '../../shared/session-mention'
import { show, useNavigation } from '../app/navigation'
import { t } from '../app/preferences'
import { offerToKeep } from '../expiry/store'
import { mentionOf } from './completion'
import { draftOf, editDraft, loadDraft, newSessionKey } from './drafts'
import { focusBox } from './focus'

/** Adds a session to the message of the session in view, or else to that of a new session, and puts the caret there. */
export async function addSessionToMessage(session: SessionRef & { title?: string }): Promise<void> {
  const { screen } = useNavigation.getState()
  const key = screen.kind === 'session' && !screen.parent ? sessionKey(screen.ref) : newSessionKey
  if (key === newSessionKey && screen.kind !== 'new') show({ kind: 'new' })
  offerToKeep([session])
  await loadDraft(key)
  const block = sessionBlock(session, session.title ?? t('common.untitled'))
  const { text, attachments } = draftOf(key)
  if (!attachments.some((other) => other.type === 'file' && other.uri === block.uri)) {
    const gap = /\S$/.test(text) ? ' ' : ''
    editDraft(key, { text: `${text}${gap}${mentionOf(block.name)} `, attachments: [...attachments, block] })
  }
  focusBox(key)
}
