import { clsx } from 'clsx'
import type { DiskState, InstructionFile, Instructions } from '../../shared/inspector/facts'
import { fileNotes, instructionsNote } from '../../shared/inspector/wording'
import { say, t } from '../app/preferences'
import { CodeBlock } from '../ui/code-block'
import { shortPath } from '../ui/format'
import { PathLink } from '../ui/path-link'
import { card, Disclosure, LongList, Note, Section, Tag, type Tone } from './parts'

const diskTones: Record<DiskState, Tone> = {
  unchanged: 'quiet',
  changed: 'waiting',
  missing: 'waiting',
  unknown: 'quiet',
}

export function InstructionsSection({ instructions, cwd }: { instructions: Instructions; cwd: string }) {
  const note = instructionsNote(instructions, t)
  return (
    <Section title={t('inspector.instructions.title')}>
      {instructions.status === 'unknown' ? (
        <p className={clsx(card, 'flex items-baseline gap-2.5 px-3 py-2 text-soft')}>
          <Tag>{t('inspector.sight.unknown')}</Tag>
          {say(instructions.reason)}
        </p>
      ) : (
        instructions.files.length > 0 && (
          <LongList entries={instructions.files}>
            {(file) => <File key={file.path ?? file.text} file={file} cwd={cwd} />}
          </LongList>
        )
      )}
      {note && <Note>{note}</Note>}
    </Section>
  )
}

function File({ file, cwd }: { file: InstructionFile; cwd: string }) {
  const { path, text, disk, truncated } = file
  return (
    <Disclosure
      line={
        <>
          <span className={clsx('flex-1 truncate', path ? 'font-mono text-code' : 'text-soft')}>
            {path ? shortPath(path, cwd) : t('inspector.instructions.unnamed')}
          </span>
          {truncated && <Tag tone="waiting">{t('inspector.instructions.truncated')}</Tag>}
          <Tag tone={diskTones[disk]}>{t(`inspector.disk.${disk}`)}</Tag>
          <Tag tone="ok">{t('inspector.instructions.observed')}</Tag>
        </>
      }
    >
      {text === undefined ? (
        <Note>{t('inspector.instructions.noText')}</Note>
      ) : (
        <CodeBlock code={text} language="markdown" />
      )}
      {fileNotes(file, t).map((note) => (
        <Note key={note}>{note}</Note>
      ))}
      {path && disk !== 'missing' && (
        <PathLink path={path} className="self-start text-sm text-accent">
          {t('inspector.instructions.open')}
        </PathLink>
      )}
    </Disclosure>
  )
}
