/**
 * Choosing what to commit. The list is read once and does not change under the user: the host refuses a file that is no
 * longer as it was listed, and the list is then read again.
 */
import { type KeyboardEvent, useState } from 'react'
import { isObjectId, modes } from '../../shared/git'
import type { Subject } from '../../shared/ipc/inspector'
import type { Comparison, ReviewedFile } from '../../shared/ipc/review'
import { Failure, type Problem, settle } from '../../shared/problem'
import { refOf, sessionKey, type SessionSummary } from '../../shared/session'
import { keysLabel } from '../app/commands'
import { call } from '../app/ipc'
import { useNavigation } from '../app/navigation'
import { t } from '../app/preferences'
import { confirm, report } from '../app/toasts'
import { LongList, Note, Reading } from '../inspector/parts'
import { Button } from '../ui/button'
import { caretToEnd } from '../ui/caret'
import { Dialog } from '../ui/dialog'
import { DiffCounts } from '../ui/diff-view'
import { isEnter } from '../ui/list-keys'
import { ProblemNote } from '../ui/problem-note'
import { Spinner } from '../ui/spinner'
import { useAsync } from '../ui/use-async'
import { setCommitMessage, useCommitMessage } from './commit-message'
import { FileName, KindMark } from './file-name'
import { useScopes } from './scope'

export function CommitDialog({ session, onClose }: { session: SessionSummary; onClose: () => void }) {
  const subject = { ...refOf(session), cwd: session.cwd }
  const key = sessionKey(session)
  const message = useCommitMessage(key)
  const { value, problem: unread, loading, reload } = useAsync(key, () => readOffer(subject))
  const [choices, setChoices] = useState<ReadonlyMap<string, boolean>>(new Map())
  const [refusal, setRefusal] = useState<Problem>()
  const [busy, setBusy] = useState(false)

  const files = value?.comparison.files.filter(isCommittable) ?? []
  const isChosen = ({ path }: ReviewedFile) => choices.get(path) ?? value?.suggested?.has(path) ?? choices.size === 0
  const chosen = files.filter(isChosen)
  const choose = (some: ReviewedFile[], to: boolean) =>
    setChoices(
      new Map([
        ...files.map((file) => [file.path, isChosen(file)] as const),
        ...some.map(({ path }) => [path, to] as const),
      ]),
    )
  const ready = chosen.length > 0 && message.trim() !== '' && !busy && !loading && !value?.question && !value?.obstacle

  async function commit(): Promise<void> {
    // What is listed after a refusal is chosen only if it was before.
    choose([], true)
    setBusy(true)
    setRefusal(undefined)
    const outcome = await settle(() =>
      call('review.commit', { ...subject, message, versions: chosen.map(({ version }) => version) }),
    )
    setBusy(false)
    if ('problem' in outcome) {
      setRefusal(outcome.problem)
      return reload()
    }
    setCommitMessage(key, '')
    confirm({ key: 'review.commit.done', values: { count: chosen.length, id: outcome.value.slice(0, 7) } })
    onClose()
  }
  function onKeyDown(event: KeyboardEvent): void {
    if (isEnter(event) && (event.ctrlKey || event.metaKey) && ready) void commit()
  }
  const branch = value?.branch
  return (
    <Dialog
      title={branch ? t('review.commit.titleOn', { branch }) : t('review.commit.title')}
      onClose={() => busy || onClose()}
      actions={
        <>
          {busy && (
            <p role="status" className="mr-auto flex items-center gap-2 text-sm text-faint">
              <Spinner size={12} />
              {t('review.commit.running')}
            </p>
          )}
          <Button onClick={() => (busy ? void call('review.cancelCommit', subject).catch(report) : onClose())}>
            {t('common.cancel')}
          </Button>
          <Button
            variant="primary"
            disabled={!ready}
            title={keysLabel('CmdOrCtrl+Enter')}
            onClick={() => void commit()}
          >
            {t('review.commit.button', { count: chosen.length })}
          </Button>
        </>
      }
    >
      {unread && <ProblemNote problem={unread} />}
      {value?.obstacle && <ProblemNote problem={value.obstacle} tone="waiting" />}
      {value?.question && (
        <>
          <p>{t('review.commit.needsTrust')}</p>
          <ProblemNote problem={value.question} trusted={reload} />
        </>
      )}
      {refusal && <ProblemNote problem={refusal} />}
      <textarea
        ref={caretToEnd}
        data-autofocus
        aria-label={t('review.commit.message')}
        placeholder={t('review.commit.message')}
        value={message}
        readOnly={busy}
        onChange={(event) => setCommitMessage(key, event.target.value)}
        onKeyDown={onKeyDown}
        className="field field-sizing-content max-h-60 min-h-20! shrink-0 resize-none py-1.5!"
      />
      {!value && loading && <Reading text={t('review.waiting')} />}
      {value && files.length === 0 && <Note>{t('review.empty.uncommitted')}</Note>}
      {files.length > 0 && (
        <fieldset disabled={busy} aria-label={t('review.files')} className="flex min-w-0 flex-col gap-1.5">
          <label className="flex items-center gap-2.5 px-3.25 text-sm text-soft">
            <input
              type="checkbox"
              ref={(box) => {
                if (box) box.indeterminate = chosen.length > 0 && chosen.length < files.length
              }}
              checked={chosen.length === files.length}
              onChange={(event) => choose(files, event.target.checked)}
              onKeyDown={onKeyDown}
              className="accent-accent"
            />
            {t('review.commit.all')}
            <span className="ml-auto text-faint">
              {t('review.commit.chosen', { chosen: chosen.length, count: files.length })}
            </span>
          </label>
          <LongList entries={files}>
            {(file) => (
              <li key={file.path}>
                <label className="relative flex h-8 items-center gap-2.5 px-3 hover:bg-hover">
                  <input
                    type="checkbox"
                    checked={isChosen(file)}
                    onChange={(event) => choose([file], event.target.checked)}
                    onKeyDown={onKeyDown}
                    className="accent-accent"
                  />
                  <KindMark kind={file.kind} />
                  <FileName file={file} />
                  <span className="ml-auto" />
                  <DiffCounts {...file} />
                </label>
              </li>
            )}
          </LongList>
        </fieldset>
      )}
    </Dialog>
  )
}

/** Changes inside a submodule, or in a repository that merely lies in this one, are committed there. */
function isCommittable({ before, after }: ReviewedFile): boolean {
  return after?.mode !== modes.submodule || (isObjectId(after.id) && after.id !== before?.id)
}

async function readOffer(subject: Subject) {
  const [comparison, { branch, question }, suggested] = await Promise.all([
    call('review.changes', { ...subject, scope: { kind: 'uncommitted' } }),
    call('review.beforeCommit', subject),
    pathsOnScreen(subject),
  ])
  if (comparison.kind !== 'compared')
    throw new Failure({ key: `review.none.${comparison.kind === 'no-git' ? 'no-git' : 'no-repository'}` })
  return { comparison, branch, question, suggested, obstacle: obstacleIn(comparison) }
}

/** While Changes shows a turn or the session, only its files are chosen at first. */
async function pathsOnScreen(subject: Subject): Promise<Set<string> | undefined> {
  const scope = useScopes.getState().chosen[sessionKey(subject)]
  if (useNavigation.getState().tab !== 'changes' || (scope?.kind !== 'turn' && scope?.kind !== 'session'))
    return undefined
  const shown = await call('review.changes', { ...subject, scope })
  return shown.kind === 'compared' ? new Set(shown.files.map(({ path }) => path)) : undefined
}

function obstacleIn({ operation, files }: Comparison): Problem | undefined {
  if (operation) return { key: 'review.commit.operation', values: { operation } }
  const path = files.find(({ conflicted }) => conflicted)?.path
  return path === undefined ? undefined : { key: 'review.commit.conflicted', values: { path } }
}
