/** Shows what will go to which agent, and in which mode. What is sent is the very brief that is on screen. */
import { useEffect, useEffectEvent, useMemo, useRef, useState } from 'react'
import type { PromptBlock } from '../../shared/items'
import { type Problem, toProblem } from '../../shared/problem'
import { refOf, sessionKey, type SessionSummary } from '../../shared/session'
import { sessionBlock } from '../../shared/session-mention'
import { call } from '../app/ipc'
import { useAgents } from '../app/machines'
import { showSession, useNavigation } from '../app/navigation'
import { agentName, t } from '../app/preferences'
import { useSessions } from '../app/sessions'
import { Connecting } from '../composer/connecting'
import { focusBox } from '../composer/focus'
import { Button } from '../ui/button'
import { Dialog } from '../ui/dialog'
import { placeName } from '../ui/format'
import { isEnter } from '../ui/list-keys'
import { ProblemNote } from '../ui/problem-note'
import { Select } from '../ui/select'
import { Switch } from '../ui/switch'
import { useAsync } from '../ui/use-async'
import { Successor } from './successor'

export function ContinueDialog({ session, onClose }: { session: SessionSummary; onClose: () => void }) {
  const others = useAgents(session.machine).filter(({ id }) => id !== session.agent)
  const [agent, setAgent] = useState(() => lastUsed(others.map(({ id }) => id)))
  const mention = sessionBlock(session, session.title ?? t('common.untitled'))
  const [text, setText] = useState(() => t('handoff.prompt', { title: mention.name }))
  const [acceptedFor, setAcceptedFor] = useState<string>()
  const [sending, setSending] = useState(false)
  const [refusal, setRefusal] = useState<Problem>()

  const successor = useMemo(() => new Successor(session, agent), [session, agent])
  const mode = useAsync(`${sessionKey(session)} ${agent}`, () => successor.prepare())
  const brief = useAsync(sessionKey(session), () => call('handoff.brief', refOf(session)))
  const held = mode.loading ? undefined : mode.value
  const problem = refusal ?? (mode.loading ? undefined : mode.problem)
  const accepts = acceptedFor === agent
  const isReady = held && (accepts || !held.mayBeLooser) && brief.value !== undefined && /\S/.test(text) && !sending
  const values = { agent: agentName(agent), original: agentName(session.agent) }

  function retry() {
    setRefusal(undefined)
    mode.reload()
  }

  /** Some agents give a session's history only to the program that connects to it. */
  async function readAgain() {
    if (brief.problem?.remedies?.includes('connect')) await call('chat.connect', refOf(session))
    brief.reload()
  }

  // Signing in, installing and the settings are dialogs above this one, and any of them may have cleared the way.
  const onUncovered = useEffectEvent(() => problem && retry())
  useEffect(
    () =>
      useNavigation.subscribe(({ dialogs }, earlier) => {
        if (dialogs.length < earlier.dialogs.length && dialogs.at(-1)?.kind === 'continue') onUncovered()
      }),
    [],
  )

  const attempt = useRef<AbortController>(undefined)
  useEffect(() => () => attempt.current?.abort(), [])

  async function send() {
    if (!isReady) return
    setSending(true)
    try {
      const blocks: PromptBlock[] = [
        { type: 'text', text: text.trim() },
        { ...mention, brief: brief.value },
      ]
      const ref = await successor.send(blocks, accepts, (attempt.current = new AbortController()).signal)
      onClose()
      showSession(ref)
      focusBox(sessionKey(ref))
    } catch (error) {
      setRefusal(toProblem(error))
      setSending(false)
    }
  }

  return (
    <Dialog
      title={t('handoff.title')}
      onClose={onClose}
      actions={
        <>
          <Button onClick={onClose}>{t('common.cancel')}</Button>
          <Button variant="primary" disabled={!isReady} onClick={() => void send()}>
            {t('handoff.send', values)}
          </Button>
        </>
      }
    >
      <div className="flex items-center gap-2">
        <Select
          label={t('common.agent')}
          value={agent}
          choices={others.map(({ id, name }) => ({ value: id, name }))}
          disabled={sending}
          className="shrink-0"
          onChange={(id) => {
            setAgent(id)
            setRefusal(undefined)
          }}
        />
        <span className="min-w-0 flex-1 truncate text-sm text-faint">{placeName(session)}</span>
        {mode.loading && <Connecting agent={agent} />}
        {held?.name && (
          <span role="status" title={t('handoff.modeHint')} className="shrink-0 text-sm text-soft">
            {t('handoff.mode', { mode: held.name })}
          </span>
        )}
      </div>
      {problem && <ProblemNote problem={problem} agent={agent} retry={retry} />}
      {held?.mayBeLooser && (
        <div className="space-y-1.5 rounded-lg border border-waiting/30 bg-waiting/6 px-3 py-2">
          <p role="alert">{t('handoff.looser', values)}</p>
          <label className="flex items-center gap-2">
            <Switch checked={accepts} onChange={(checked) => setAcceptedFor(checked ? agent : undefined)} />
            {t('handoff.acceptLooser', values)}
          </label>
        </div>
      )}
      <textarea
        data-autofocus
        aria-label={t('handoff.message')}
        spellCheck={false}
        value={text}
        className="field field-sizing-content max-h-32 shrink-0 resize-none py-1.5"
        onChange={({ target }) => setText(target.value)}
        onFocus={({ target }) => target.selectionEnd === 0 && target.setSelectionRange(text.length, text.length)}
        onKeyDown={(event) => {
          if (!isEnter(event) || event.shiftKey) return
          event.preventDefault()
          if (!event.repeat) void send()
        }}
      />
      <p className="text-sm text-soft">{t('handoff.explanation', values)}</p>
      {brief.problem ? (
        <ProblemNote problem={{ remedies: ['retry'], ...brief.problem }} retry={readAgain} />
      ) : (
        <pre
          role="region"
          aria-label={t('handoff.brief')}
          aria-busy={brief.loading}
          tabIndex={0}
          className="h-[38vh] min-h-24 overflow-y-auto rounded-lg border bg-sunken px-3 py-2 font-mono text-code wrap-anywhere whitespace-pre-wrap text-soft"
        >
          {brief.value ?? t('common.loading')}
        </pre>
      )}
    </Dialog>
  )
}

/** The one with the most recent session, which is the likeliest to be set up. */
function lastUsed(agents: string[]): string {
  const used = [...useSessions.getState().byKey.values()].filter(({ agent }) => agents.includes(agent))
  return used.sort((a, b) => b.updatedAt - a.updatedAt)[0]?.agent ?? agents[0] ?? ''
}
