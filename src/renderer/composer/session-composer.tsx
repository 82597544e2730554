/** Everything below the transcript. It reads the transcript only for the plan, usage and a failure, so streaming never renders it. */
import type { KeyboardEvent } from 'react'
import { useShallow } from 'zustand/shallow'
import { type LiveState, type SessionOption } from '../../shared/live'
import { refOf, sessionKey, type SessionSummary, thisMachine } from '../../shared/session'
import { useLiveState } from '../app/live'
import { keysLabel, useCommand } from '../app/commands'
import { call } from '../app/ipc'
import { messageBox } from '../app/keep-focus'
import { agentName, t } from '../app/preferences'
import { ContinueNotes } from '../handoff/continue-notes'
import { Unconfirmed } from '../machines/unconfirmed'
import { Requests } from '../requests/requests'
import { jumpToEnd } from '../session/jump'
import { Folder } from '../ui/path-link'
import { needsBrief } from './briefs'
import { Connecting } from './connecting'
import { attempt, draftOf, useDraft } from './drafts'
import { focusBox } from './focus'
import { ForceNote } from './force-note'
import { isEmpty } from './message'
import { MessageBox } from './message-box'
import { Meters } from './meters'
import { OptionBar } from './option-bar'
import { sendDraft, stopSending, to } from './outbox'
import { PlanDock } from './plan-dock'
import { Aside, Queue, Sending } from './queue'
import { cancelEditing, finishEditing, isWaiting, startEditing } from './queue-editing'
import { ReplyComment } from './reply-comment'
import { SessionProblem } from './session-problem'
import { StopButton } from './stop-button'
import { StoredSetup } from './stored-setup'
import { optionsInForce, TurnNotes } from './turn-notes'
import { useRecall } from './use-recall'

export function SessionComposer({ session }: { session: SessionSummary }) {
  const key = sessionKey(session)
  const ref = refOf(session)
  const live = useLiveState(session)
  const recall = useRecall(key, ref)
  const editing = useDraft(key, (draft) => draft.editing !== undefined)
  const briefing = useDraft(
    key,
    useShallow(({ sending }) => sending.filter((message) => !message.to && message.blocks.some(needsBrief))),
  )
  const crossing = useDraft(
    key,
    useShallow(({ sending }) => sending.filter(({ to: target }) => target && target.machine !== thisMachine)),
  )
  const unheld = crossing.filter(({ id }) => !live?.messages.some((message) => message.id === id))
  const phase = live?.phase.kind
  const connected = phase === 'idle' || phase === 'working' || phase === 'stopping' ? live : undefined
  // A failed session comes back with the options that it had.
  const options = live?.options.length && phase !== 'connecting' && phase !== 'closed' && optionsInForce(live)
  const due = live?.messages.filter(({ status }) => status === 'due') ?? []
  const running =
    phase === 'connecting' || phase === 'working' || phase === 'stopping' || due.length + briefing.length > 0
  const cwd = live?.cwd || session.cwd

  function stop() {
    stopSending(key)
    void attempt(key, () => call('chat.stop', ref))
  }
  useCommand('stop', running && stop)

  function send({ steer }: { steer: boolean }) {
    if (live && editing) return finishEditing(live, steer)
    if (!isEmpty(draftOf(key))) jumpToEnd()
    sendDraft(key, { address: (blocks) => to(ref, blocks), steer })
  }

  function setOption(id: string, value: SessionOption['value']) {
    focusBox(key)
    void attempt(key, () => call('chat.setOption', { ...ref, id, value }))
  }

  function connect() {
    focusBox(key)
    void attempt(key, () => call('chat.connect', ref))
  }

  function retry() {
    if (isEmpty(draftOf(key))) connect()
    else send({ steer: false })
  }

  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>) {
    if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return
    const queued = live?.messages.findLast(isWaiting)
    if (live && editing) {
      if (event.key === 'Escape') cancelEditing(live)
    } else if (event.key === 'Escape' && running && phase !== 'stopping' && !event.repeat) stop()
    else if (event.key === 'ArrowUp' && live && queued && isEmpty(draftOf(key))) {
      event.preventDefault()
      startEditing(live, queued)
    } else recall(event)
  }

  return (
    <section
      aria-label={t('composer.region')}
      data-refocus={messageBox}
      className="column flex max-h-[78%] [@media(height<40rem)]:max-h-[calc(100%-3.5rem)] shrink-0 flex-col gap-1.5 pb-4 low:pb-2"
    >
      <div className="flex min-h-0 flex-col gap-1.5 overflow-y-auto empty:hidden">
        <PlanDock crowded={Boolean(live?.requests.length)} />
        <Folder value={cwd}>{live && <Requests live={live} />}</Folder>
        {live && <ForceNote live={live} />}
        {connected && <TurnNotes live={connected} onStop={stop} onChange={setOption} />}
        {live && <Queue live={live} />}
        <Aside draftKey={key} />
        <Sending messages={[...(phase === 'working' ? [] : due), ...unheld, ...briefing]} />
        <Unconfirmed draftKey={key} />
        <SessionProblem session={session} live={live} retry={retry} connect={connect} />
        <ContinueNotes session={session} />
      </div>
      <ReplyComment draftKey={key} />
      <MessageBox
        draftKey={key}
        cwd={cwd}
        agent={session.agent}
        offer={connected}
        placeholder={placeholder(session.agent, live)}
        onConnect={phase === 'connecting' ? undefined : connect}
        onSend={send}
        onKeyDown={onKeyDown}
        options={
          options ? (
            <OptionBar options={options} onChange={setOption} />
          ) : connected ? null : phase === 'connecting' ? (
            <Connecting agent={session.agent} />
          ) : (
            <StoredSetup session={session} onConnect={connect} />
          )
        }
        actions={
          <>
            <Meters quota={live?.quota} />
            {running && <StopButton draftKey={key} disabled={phase === 'stopping'} onStop={stop} />}
          </>
        }
      />
    </section>
  )
}

function placeholder(agent: string, live: LiveState | undefined): string {
  if (live?.phase.kind !== 'working') return t('composer.placeholder.idle', { agent: agentName(agent) })
  return t(live.abilities.steer ? 'composer.placeholder.steer' : 'composer.placeholder.queue', {
    keys: keysLabel('CmdOrCtrl+Enter'),
  })
}
