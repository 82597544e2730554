/** Starting a session. Agent and folder follow the most recent session, until the draft has its own. */
import { FolderOpen } from 'lucide-react'
import { useEffect, useMemo, useState } from 'react'
import { useStore } from 'zustand'
import type { SessionOption } from '../../shared/live'
import { type PromptBlock, textOf } from '../../shared/items'
import { Failure } from '../../shared/problem'
import { folderKey, sessionKey, type SessionRef, thisMachine } from '../../shared/session'
import type { Choices } from '../../shared/draft'
import { branchNameFrom } from '../../shared/worktrees'
import { useCommand } from '../app/commands'
import { call } from '../app/ipc'
import { messageBox } from '../app/keep-focus'
import { isOnline, OnMachine, useAgents, useRetryWhenOnline } from '../app/machines'
import { showSession, useNavigation } from '../app/navigation'
import { agentName, t, usePreferences } from '../app/preferences'
import { report } from '../app/toasts'
import { Connecting } from '../composer/connecting'
import {
  attempt,
  draftOf,
  editDraft,
  moveDraft,
  newSessionKey as draftKey,
  takeInStrays,
  useDraft,
} from '../composer/drafts'
import { focusBox } from '../composer/focus'
import { MessageBox } from '../composer/message-box'
import { OptionBar } from '../composer/option-bar'
import { sendDraft, stopSending, to } from '../composer/outbox'
import { Sending } from '../composer/queue'
import { StopButton } from '../composer/stop-button'
import { useWouldDelete } from '../expiry/store'
import { MachineSelect } from '../machines/machine-select'
import { pickFolder } from '../machines/pick-folder'
import { Unconfirmed } from '../machines/unconfirmed'
import { Button, IconButton } from '../ui/button'
import { baseName, placeName } from '../ui/format'
import { ProblemNote } from '../ui/problem-note'
import { Select } from '../ui/select'
import { useAsync } from '../ui/use-async'
import { choose, mentionsIn, movedMentions, spendChoices, useChoices } from './choices'
import { FreshSession } from './fresh-session'
import { useRecent } from './use-recent'
import { WorktreeBranch, WorktreeSwitch } from './worktree-choice'

export function NewSession(wanted: { machine?: string; cwd?: string; agent?: string }) {
  const agents = usePreferences((preferences) => preferences.agents)
  const { places, agent } = useRecent()
  const foldersOn = (machine: string) => places.flatMap((place) => (place.machine === machine ? place.cwd : []))
  const machine = wanted.machine ?? places.find((place) => isOnline(place.machine))?.machine ?? thisMachine
  const choices = useChoices({
    machine,
    agent: wanted.agent ?? agent ?? agents[0]?.id ?? '',
    cwd: wanted.cwd ?? foldersOn(machine)[0] ?? '',
  })
  return (
    choices && (
      <OnMachine value={choices.machine}>
        <Form choices={choices} foldersOn={foldersOn} />
      </OnMachine>
    )
  )
}

function Form({ choices, foldersOn }: { choices: Choices; foldersOn: (machine: string) => string[] }) {
  const { machine, agent, cwd, like } = choices
  const agents = useAgents(machine)
  const screen = useNavigation((navigation) => navigation.screen)
  const { value: bases } = useAsync(
    folderKey(choices),
    async () => cwd !== '' && call('worktree.bases', { machine, cwd }),
  )

  // Another folder has its own configuration, so only the options that the user picked are carried there.
  const fresh = useMemo(
    () => new FreshSession({ machine, agent, cwd, like, options: draftOf(draftKey).choices?.options ?? [] }),
    [machine, agent, cwd, like],
  )
  const { offer, problem: failure } = useStore(fresh.store)
  const refusal = useDraft(draftKey, (draft) => draft.problem)
  const sending = useDraft(draftKey, (draft) => draft.sending)
  const busy = sending.length > 0
  const problem = refusal ?? failure
  const [tookStrays, setTookStrays] = useState(false)
  // An agent clears out old sessions as it starts, so it waits for the answer to an offer to keep one.
  const wouldDelete = useWouldDelete(machine, agent)
  const mayStart = cwd !== '' && !wouldDelete

  useEffect(() => void takeInStrays(draftKey).then(setTookStrays, report), [])
  useEffect(() => focusBox(draftKey), [screen])
  useEffect(() => {
    editDraft(draftKey, { problem: undefined })
    return fresh.follow()
  }, [fresh])
  // A second fresh session would release the one that a message is on its way to.
  useEffect(() => {
    if (mayStart && !busy && !fresh.store.getState().offer && !fresh.store.getState().problem)
      fresh.in(cwd).catch(() => {})
  }, [fresh, cwd, mayStart, busy])

  // Signing in, installing and the settings are all dialogs, and any of them may have cleared or barred the way.
  useEffect(
    () =>
      useNavigation.subscribe(({ dialogs }, earlier) => {
        if (mayStart && dialogs.length === 0 && earlier.dialogs.length > 0 && draftOf(draftKey).sending.length === 0) {
          void attempt(draftKey, () => fresh.in(cwd))
        }
      }),
    [fresh, cwd, mayStart],
  )

  useRetryWhenOnline(problem, () => void attempt(draftKey, () => fresh.in(cwd)))

  function change(choice: Partial<Choices>) {
    choose(choices, choice)
    focusBox(draftKey)
  }

  function setOption(id: string, value: SessionOption['value']) {
    const { category } = offer?.options.find((option) => option.id === id) ?? {}
    change({ options: [...choices.options.filter((option) => option.id !== id), { id, value, category }] })
    void attempt(draftKey, () => fresh.setOption(id, value))
  }

  const browse = () =>
    void attempt(draftKey, async () => {
      const folder = await pickFolder(machine, cwd || undefined)
      if (folder) change({ cwd: folder })
    })

  async function address(blocks: PromptBlock[]) {
    if (!cwd) throw new Failure({ key: 'composer.new.needsFolder' })
    // No worktree is made for an agent that cannot start, or from a folder that is not trusted.
    const ref = await fresh.in((choices.worktree && choices.madeWorktree) || cwd)
    if (!choices.worktree) return to(ref, movedMentions(blocks, choices, cwd))
    const { base, branch } = choices
    const request = {
      machine,
      cwd,
      base,
      branch: branch ?? branchNameFrom(textOf(blocks)),
      isTyped: branch !== undefined,
    }
    const madeWorktree = choices.madeWorktree ?? (await call('worktree.add', request))
    choose(choices, { madeWorktree })
    return to(await fresh.in(madeWorktree), await mentionsIn(madeWorktree, blocks, choices))
  }

  function sent(ref: SessionRef) {
    if (useNavigation.getState().screen === screen) {
      moveDraft(draftKey, sessionKey(ref))
      showSession(ref)
      focusBox(sessionKey(ref))
    }
    spendChoices()
  }

  const stop = () => stopSending(draftKey)
  useCommand('stop', busy && stop)

  const folders = [...new Set([cwd, ...foldersOn(machine)])]
  return (
    <section
      aria-label={t('command.newSession')}
      data-refocus={messageBox}
      className="flex min-h-0 flex-1 flex-col overflow-y-auto"
    >
      <div className="column flex flex-col gap-2 pt-[30vh] pb-6 low:pt-4">
        <h1 className="px-1 pb-1 text-xl font-semibold tracking-tight">{t('command.newSession')}</h1>
        <div className="flex flex-wrap items-center gap-1.5">
          <MachineSelect
            value={machine}
            disabled={busy}
            onChange={(chosen) => change({ machine: chosen, cwd: foldersOn(chosen)[0] ?? '' })}
          />
          <Select
            label={t('composer.new.agent')}
            value={agent}
            choices={agents.map(({ id, name }) => ({ value: id, name }))}
            disabled={busy}
            onChange={(id) => change({ agent: id })}
          />
          {cwd ? (
            <>
              <Select
                label={t('composer.new.folder')}
                value={cwd}
                choices={folders.map((path) => ({
                  value: path,
                  name: baseName(path),
                  description: placeName({ machine, cwd: path }),
                }))}
                disabled={busy}
                className="max-w-72"
                onChange={(path) => change({ cwd: path })}
              />
              <IconButton icon={FolderOpen} label={t('composer.new.browse')} disabled={busy} onClick={browse} />
              <span className="min-w-0 flex-1 truncate text-sm text-faint">{placeName(choices)}</span>
            </>
          ) : (
            <Button icon={FolderOpen} onClick={browse}>
              {t('composer.new.browse')}
            </Button>
          )}
          {bases && <WorktreeSwitch choices={choices} disabled={busy} onChange={change} />}
        </div>
        {bases && choices.worktree && (
          <WorktreeBranch choices={choices} bases={bases} disabled={busy} onChange={change} />
        )}
        <MessageBox
          draftKey={draftKey}
          cwd={cwd}
          agent={agent}
          offer={offer}
          placeholder={t('composer.placeholder.idle', { agent: agentName(agent) })}
          onSend={() => draftOf(draftKey).sending.length === 0 && sendDraft(draftKey, { address, sent })}
          onKeyDown={({ key }) => key === 'Escape' && stop()}
          actions={busy && <StopButton draftKey={draftKey} onStop={stop} />}
          options={
            offer ? (
              <OptionBar options={offer.options} onChange={setOption} />
            ) : (
              (mayStart || busy) && !problem && <Connecting agent={agent} />
            )
          }
        />
        <Sending messages={sending} />
        <Unconfirmed draftKey={draftKey} />
        {offer?.note && <ProblemNote tone="quiet" problem={offer.note} />}
        {tookStrays && <ProblemNote tone="quiet" announce problem={{ key: 'composer.new.strays' }} />}
        {problem && (
          <ProblemNote problem={problem} agent={agent} retry={() => attempt(draftKey, () => fresh.in(cwd))} />
        )}
      </div>
    </section>
  )
}
