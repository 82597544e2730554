/** Starting a session. Nothing is remembered but the draft: agent and folder follow the most recent session. */
import { FolderOpen, GitBranch } from 'lucide-react'
import { useEffect, useMemo, useState } from 'react'
import { useStore } from 'zustand'
import type { PromptBlock } from '../../shared/items'
import { Failure } from '../../shared/problem'
import { sessionKey } from '../../shared/session'
import { call } from '../app/ipc'
import { showSession, useNavigation } from '../app/navigation'
import { agentName, t, usePreferences } from '../app/preferences'
import { report } from '../app/toasts'
import { Connecting } from '../composer/connecting'
import { attempt, draftOf, editDraft, moveDraft, sendDraft, takeInStrays, useDraft } from '../composer/drafts'
import { focusBox } from '../composer/focus'
import { MessageBox } from '../composer/message-box'
import { OptionBar } from '../composer/option-bar'
import { Sending } from '../composer/queue'
import { Button, IconButton } from '../ui/button'
import { baseName, shortPath } from '../ui/format'
import { ProblemNote } from '../ui/problem-note'
import { Select } from '../ui/select'
import { Switch } from '../ui/switch'
import { useAsync } from '../ui/use-async'
import { FreshSession } from './fresh-session'
import { useRecent } from './use-recent'

const draftKey = 'new'

export function NewSession(wanted: { cwd?: string; agent?: string }) {
  const agents = usePreferences((preferences) => preferences.agents)
  const recent = useRecent()
  const [chosen, setChosen] = useState<typeof wanted>({})
  const agent = chosen.agent ?? wanted.agent ?? recent.agent ?? agents[0]?.id ?? ''
  const cwd = chosen.cwd ?? wanted.cwd ?? recent.folders[0] ?? ''
  const [worktreeFor, setWorktreeFor] = useState<string>()
  const wantsWorktree = worktreeFor === cwd
  const screen = useNavigation((navigation) => navigation.screen)
  const { value: isRepository } = useAsync(cwd, async () => cwd !== '' && call('workspace.isRepository', { cwd }))

  const fresh = useMemo(() => new FreshSession(agent), [agent])
  const { offer, problem: failure } = useStore(fresh.store)
  const refusal = useDraft(draftKey, (draft) => draft.problem)
  const busy = useDraft(draftKey, (draft) => draft.sending.length > 0)
  const problem = refusal ?? failure
  /** A worktree outlives a send that failed, and serves the next try. */
  const [worktrees] = useState(() => new Map<string, string>())
  const [tookStrays, setTookStrays] = useState(false)

  useEffect(() => void takeInStrays(draftKey).then(setTookStrays, report), [])
  useEffect(() => focusBox(draftKey), [screen])
  useEffect(() => {
    editDraft(draftKey, { problem: undefined })
    return cwd ? fresh.show(cwd) : undefined
  }, [fresh, cwd])

  // Signing in, installing and the settings are all dialogs, and any of them may have cleared the way.
  useEffect(
    () =>
      useNavigation.subscribe(({ dialogs }, earlier) => {
        if (dialogs.length === 0 && earlier.dialogs.length > 0 && fresh.store.getState().problem) {
          void attempt(draftKey, () => fresh.in(cwd))
        }
      }),
    [fresh, cwd],
  )

  function choose(choice: typeof wanted) {
    setChosen({ agent, cwd: cwd || undefined, ...choice })
    focusBox(draftKey)
  }

  const browse = () =>
    void attempt(draftKey, async () => {
      const folder = await call('system.pickFolder', { start: cwd || undefined })
      if (folder) choose({ cwd: folder })
    })

  async function start(blocks: PromptBlock[]) {
    if (!cwd) throw new Failure({ key: 'composer.new.needsFolder' })
    let ref = await fresh.in((wantsWorktree && worktrees.get(cwd)) || cwd)
    if (wantsWorktree && !worktrees.has(cwd)) {
      const worktree = await call('workspace.addWorktree', { cwd })
      worktrees.set(cwd, worktree)
      ref = await fresh.in(worktree)
    }
    await call('chat.send', { ...ref, blocks })
    if (useNavigation.getState().screen !== screen) return
    moveDraft(draftKey, sessionKey(ref))
    showSession(ref)
    focusBox(sessionKey(ref))
  }

  const folders = [...new Set([cwd, ...recent.folders])]
  return (
    <section aria-label={t('command.newSession')} className="flex min-h-0 flex-1 flex-col overflow-y-auto">
      <div className="column flex flex-col gap-2 pt-[30vh] pb-6">
        <h1 className="px-1 pb-1 text-xl font-semibold tracking-tight">{t('command.newSession')}</h1>
        <div className="flex flex-wrap items-center gap-1.5">
          <Select
            label={t('composer.new.agent')}
            value={agent}
            choices={agents.map(({ id, name }) => ({ value: id, name }))}
            disabled={busy}
            onChange={(id) => choose({ agent: id })}
          />
          {cwd ? (
            <>
              <Select
                label={t('composer.new.folder')}
                value={cwd}
                choices={folders.map((path) => ({ value: path, name: baseName(path), description: shortPath(path) }))}
                disabled={busy}
                className="max-w-72"
                onChange={(path) => choose({ cwd: path })}
              />
              <IconButton icon={FolderOpen} label={t('composer.new.browse')} disabled={busy} onClick={browse} />
              <span className="min-w-0 flex-1 truncate text-sm text-faint">{shortPath(cwd)}</span>
            </>
          ) : (
            <Button icon={FolderOpen} onClick={browse}>
              {t('composer.new.browse')}
            </Button>
          )}
          {isRepository && (
            <label title={t('composer.new.worktreeHint')} className="flex items-center gap-1.5 px-1 text-sm text-soft">
              <GitBranch aria-hidden size={14} />
              {t('composer.new.worktree')}
              <Switch checked={wantsWorktree} disabled={busy} onChange={(on) => setWorktreeFor(on ? cwd : undefined)} />
            </label>
          )}
        </div>
        <MessageBox
          draftKey={draftKey}
          cwd={cwd}
          agent={agent}
          offer={offer}
          placeholder={t('composer.placeholder.idle', { agent: agentName(agent) })}
          onSend={() => draftOf(draftKey).sending.length === 0 && sendDraft(draftKey, start)}
          options={
            offer ? (
              <OptionBar
                options={offer.options}
                onChange={(id, value) => {
                  focusBox(draftKey)
                  void attempt(draftKey, () => fresh.setOption(cwd, id, value))
                }}
              />
            ) : (
              cwd && !problem && <Connecting agent={agent} />
            )
          }
        />
        <Sending draftKey={draftKey} />
        {tookStrays && <ProblemNote tone="quiet" announce problem={{ key: 'composer.new.strays' }} />}
        {problem && (
          <ProblemNote problem={problem} agent={agent} retry={() => attempt(draftKey, () => fresh.in(cwd))} />
        )}
      </div>
    </section>
  )
}
