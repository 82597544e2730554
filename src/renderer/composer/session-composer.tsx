/** Everything below the transcript. It reads the transcript only for the plan and usage, so streaming never renders it. */
import { Square } from 'lucide-react'
import type { KeyboardEvent } from 'react'
import { type ChannelState, type SessionOption } from '../../shared/channel'
import { shortcuts } from '../../shared/commands'
import { refOf, sessionKey, type SessionSummary } from '../../shared/session'
import { useChannel } from '../app/channels'
import { keysLabel, useCommand } from '../app/commands'
import { call } from '../app/ipc'
import { agentName, t } from '../app/preferences'
import { Requests } from '../requests/requests'
import { jumpToEnd } from '../session/jump'
import { IconButton } from '../ui/button'
import { Folder } from '../ui/path-link'
import { Connecting } from './connecting'
import { attempt, draftOf, useDraft } from './drafts'
import { focusBox } from './focus'
import { ForceNote } from './force-note'
import { isEmpty } from './message'
import { MessageBox } from './message-box'
import { Meters } from './meters'
import { OptionBar } from './option-bar'
import { sendDraft, to } from './outbox'
import { PlanDock } from './plan-dock'
import { Queue, Sending } from './queue'
import { cancelEditing, finishEditing, isWaiting, startEditing } from './queue-editing'
import { SessionProblem } from './session-problem'
import { StoredSetup } from './stored-setup'
import { optionsInForce, TurnNotes } from './turn-notes'
import { useRecall } from './use-recall'

export function SessionComposer({ session }: { session: SessionSummary }) {
  const key = sessionKey(session)
  const ref = refOf(session)
  const channel = useChannel(session)
  const recall = useRecall(key, ref)
  const editing = useDraft(key, (draft) => draft.editing !== undefined)
  const phase = channel?.phase.kind
  const live = phase === 'idle' || phase === 'working' || phase === 'stopping' ? channel : undefined
  // A failed session comes back with the options that it had.
  const options = channel?.options.length && phase !== 'connecting' && phase !== 'closed' && optionsInForce(channel)
  const due = channel?.messages.filter(({ status }) => status === 'due') ?? []
  const running = phase === 'connecting' || phase === 'working' || phase === 'stopping' || due.length > 0
  const cwd = channel?.cwd || session.cwd

  const stop = () => void attempt(key, () => call('chat.stop', ref))
  useCommand('stop', running && stop)

  function send({ steer }: { steer: boolean }) {
    if (channel && editing) return finishEditing(channel, steer)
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
    const queued = channel?.messages.findLast(isWaiting)
    if (channel && editing) {
      if (event.key === 'Escape') cancelEditing(channel)
    } else if (event.key === 'Escape' && phase === 'working' && !event.repeat) stop()
    else if (event.key === 'ArrowUp' && channel && queued && isEmpty(draftOf(key))) {
      event.preventDefault()
      startEditing(channel, queued)
    } else recall(event)
  }

  return (
    <section
      aria-label={t('composer.region')}
      className="column flex max-h-[78%] [@media(height<40rem)]:max-h-[calc(100%-3.5rem)] shrink-0 flex-col gap-1.5 pb-4"
    >
      <div className="flex min-h-0 flex-col gap-1.5 overflow-y-auto empty:hidden">
        <PlanDock crowded={Boolean(channel?.requests.length)} />
        <Folder value={cwd}>{channel && <Requests channel={channel} />}</Folder>
        {channel && <ForceNote channel={channel} />}
        {live && <TurnNotes channel={live} onStop={stop} onChange={setOption} />}
        {channel && <Queue channel={channel} />}
        {phase !== 'working' && <Sending messages={due} />}
        <SessionProblem session={session} channel={channel} retry={retry} connect={connect} />
      </div>
      <MessageBox
        draftKey={key}
        cwd={cwd}
        agent={session.agent}
        offer={live}
        placeholder={placeholder(session.agent, channel)}
        onConnect={phase === 'connecting' ? undefined : connect}
        onSend={send}
        onKeyDown={onKeyDown}
        options={
          options ? (
            <OptionBar options={options} onChange={setOption} />
          ) : live ? null : phase === 'connecting' ? (
            <Connecting agent={session.agent} />
          ) : (
            <StoredSetup session={session} onConnect={connect} />
          )
        }
        actions={
          <>
            <Meters quota={channel?.quota} />
            {running && (
              <IconButton
                variant="secondary"
                icon={Square}
                label={t('command.stop')}
                keys={shortcuts.stop}
                disabled={phase === 'stopping'}
                className="*:size-2.5 *:fill-current"
                onClick={() => {
                  focusBox(key)
                  stop()
                }}
              />
            )}
          </>
        }
      />
    </section>
  )
}

function placeholder(agent: string, channel: ChannelState | undefined): string {
  if (channel?.phase.kind !== 'working') return t('composer.placeholder.idle', { agent: agentName(agent) })
  return t(channel.abilities.steer ? 'composer.placeholder.steer' : 'composer.placeholder.queue', {
    keys: keysLabel('CmdOrCtrl+Enter'),
  })
}
