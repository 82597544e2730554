import { CircleCheck, RefreshCw } from 'lucide-react'
import { useState } from 'react'
import { agentPlaces, agentSummary, type Finding, runtimeSummary } from '../../shared/doctor'
import { call } from '../app/ipc'
import { machineInView, openDialog } from '../app/navigation'
import { agentName, t } from '../app/preferences'
import { report } from '../app/toasts'
import { MachineSelect } from '../machines/machine-select'
import { locateFolder } from '../rail/moved-folders'
import { Button } from '../ui/button'
import { Dialog } from '../ui/dialog'
import { shortPath } from '../ui/format'
import { ProblemNote } from '../ui/problem-note'
import { Spinner } from '../ui/spinner'
import { useAsync } from '../ui/use-async'

const maxShown = 200
const tones = { fault: 'failed', unchecked: 'waiting', warning: 'quiet' } as const

export function DoctorDialog({ onClose, ...wanted }: { machine?: string; onClose: () => void }) {
  const [machine, setMachine] = useState(wanted.machine ?? machineInView)
  const { value, problem, loading, reload } = useAsync(machine, () => call('doctor.check', { machine }))
  const findings = value?.findings ?? []
  return (
    <Dialog
      title={t('doctor.title')}
      onClose={onClose}
      actions={
        <>
          <p role="status" className="mr-auto flex items-center gap-2 text-sm text-soft">
            {loading && <Spinner />}
            {t(loading ? 'doctor.checking' : 'doctor.readOnly')}
          </p>
          <Button icon={RefreshCw} disabled={loading} onClick={reload}>
            {t('doctor.again')}
          </Button>
        </>
      }
    >
      <MachineSelect value={machine} onChange={setMachine} className="shrink-0 self-start" />
      {problem && <ProblemNote problem={problem} retry={reload} />}
      {value && (
        <dl className="divide-y rounded-lg border">
          {value.agents.map((agent) => (
            <div key={agent.id} className="flex flex-wrap justify-between gap-x-4 px-3 py-2">
              <dt className="font-medium">{agent.name}</dt>
              <dd className="text-soft">{agentSummary(agent, t)}</dd>
              {agentPlaces(agent, t, shortPath).map((line) => (
                <dd key={line} className="w-full text-sm text-faint wrap-anywhere">
                  {line}
                </dd>
              ))}
            </div>
          ))}
        </dl>
      )}
      {value && <p className="px-3 text-sm text-soft">{runtimeSummary(value.runtime, t)}</p>}
      {value && findings.length === 0 && (
        <p className="flex items-center gap-2 px-3">
          <CircleCheck aria-hidden size={15} className="text-ok" />
          {t('doctor.healthy')}
        </p>
      )}
      {findings.slice(0, maxShown).map((finding, index) => (
        <FindingNote key={index} machine={machine} finding={finding} onChanged={reload} />
      ))}
      {findings.length > maxShown && (
        <p className="text-soft">{t('doctor.more', { count: findings.length - maxShown })}</p>
      )}
    </Dialog>
  )
}

function FindingNote({ machine, finding, onChanged }: { machine: string; finding: Finding; onChanged: () => void }) {
  const { agent, level, problem, repair, folder = repair?.from } = finding
  const to = repair?.to
  const onDone = () =>
    void (folder && to && call('folders.move', { machine, from: folder, to }).then(onChanged, report))
  return (
    <section className="flex flex-col gap-1">
      <div className="flex items-end justify-between">
        <h3 className="text-sm font-medium text-soft">
          {t(`doctor.level.${level}`)} · {agentName(agent)}
        </h3>
        {folder && to && (
          <Button onClick={() => openDialog({ kind: 'repair', machine, from: folder, to, onDone })}>
            {t('doctor.finishRepair')}
          </Button>
        )}
        {folder && !to && (
          <Button onClick={() => void locateFolder({ machine, cwd: folder }, onChanged).catch(report)}>
            {t('common.remedy.locate-folder')}
          </Button>
        )}
      </div>
      <ProblemNote problem={problem} tone={tones[level]} announce={false} agent={agent} retry={onChanged} />
    </section>
  )
}
