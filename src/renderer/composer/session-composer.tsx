/** Everything below the transcript. It reads the transcript only for the plan and usage, so streaming never renders it. */
import { Square } from 'lucide-react'
import type { KeyboardEvent } from 'react'
import type { ChannelState } from '../../shared/channel'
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
import { attempt, draftOf, sendDraft } from './drafts'
import { focusBox } from './focus'
import { ForceNote } from './force-note'
import { isEmpty } from './message'
import { MessageBox } from './message-box'
import { Meters } from './meters'
import { OptionBar } from './option-bar'
import { PlanDock } from './plan-dock'
import { editQueued, Queue, Sending } from './queue'
import { SessionProblem } from './session-problem'
import { StoredSetup } from './stored-setup'
import { useRecall } from './use-recall'

export function SessionComposer({ session }: { session: SessionSummary }) {
  const key = sessionKey(session)
  const ref = refOf(session)
  const channel = useChannel(session)
  const recall = useRecall(key)
  const phase = channel?.phase.kind
  const live = phase === 'connecting' || phase === 'failed' ? undefined : channel
  // A failed channel comes back with the options that it had.
  const options = live?.options ?? (phase === 'failed' && channel?.options.length ? channel.options : undefined)
  const running = phase === 'connecting' || phase === 'working' || phase === 'stopping'
  const cwd = channel?.cwd ?? session.cwd

  const stop = () => void attempt(key, () => call('chat.stop', ref))
  useCommand('stop', running && stop)

  function send({ steer }: { steer: boolean }) {
    const steers = steer && phase === 'working' && channel?.abilities.steer
    if (!isEmpty(draftOf(key))) jumpToEnd()
    sendDraft(key, (blocks) => call('chat.send', { ...ref, blocks, steer: steers }))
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
    const queued = channel?.queue.at(-1)
    if (event.key === 'Escape' && phase === 'working' && !event.repeat) stop()
    else if (event.key === 'ArrowUp' && channel && queued && isEmpty(draftOf(key))) {
      event.preventDefault()
      editQueued(channel, queued)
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
        {channel && <Queue channel={channel} />}
        {!live && <Sending draftKey={key} />}
        <SessionProblem session={session} channel={channel} retry={retry} />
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
            <OptionBar
              options={options}
              onChange={(id, value) => {
                focusBox(key)
                void attempt(key, () => call('chat.setOption', { ...ref, id, value }))
              }}
            />
          ) : phase === 'connecting' ? (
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
