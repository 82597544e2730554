import type { Producer } from '../../shared/inspector/facts'
import { call } from '../app/ipc'
import { t } from '../app/preferences'
import { useShowInjected } from '../transcript/view-options'
import { compactNumber } from '../ui/format'
import { Switch } from '../ui/switch'
import { Message } from './message'
import { Disclosure, Loaded, LongList, Note, Section } from './parts'

export function InjectedSection({ producers }: { producers: Producer[] }) {
  const shown = useShowInjected()
  return (
    <Section
      title={t('inspector.injected.title')}
      aside={
        producers.length > 0 && (
          <label className="flex items-center gap-2 text-sm text-soft">
            {t('inspector.injected.show')}
            <Switch checked={shown} onChange={(checked) => useShowInjected.setState(checked)} />
          </label>
        )
      }
    >
      {producers.length === 0 ? (
        <Note>{t('inspector.injected.empty')}</Note>
      ) : (
        <LongList entries={producers}>{(producer) => <ProducerEntry key={producer.name} {...producer} />}</LongList>
      )}
    </Section>
  )
}

function ProducerEntry({ name, messages, characters }: Producer) {
  return (
    <Disclosure
      line={
        <>
          <span className="flex-1 truncate font-mono text-code">{name}</span>
          <span className="shrink-0 text-sm text-faint tabular-nums">
            {t('inspector.injected.amount', { count: messages, characters: compactNumber(characters) })}
          </span>
        </>
      }
    >
      <Loaded id={name} load={() => call('inspector.injected', { producer: name })}>
        {(excerpts) => (
          <LongList entries={excerpts}>
            {(excerpt) => <Message key={excerpt.id} excerpt={excerpt} unlabelled />}
          </LongList>
        )}
      </Loaded>
    </Disclosure>
  )
}
