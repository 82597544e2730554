import { Fragment, useRef } from 'react'
import { t } from '../app/preferences'
import { Clipped } from './clipped'
import { CopyButton } from './copy-button'
import { useHighlight } from './highlight/use-highlight'

interface Props {
  code: string
  language?: string
}

export function CodeBlock({ code, language }: Props) {
  return (
    <div className="block-box group/code relative rounded-lg border bg-sunken">
      <Clipped text={code} lines={300} characters={30_000}>
        {(shown) => <Code code={shown} language={language} />}
      </Clipped>
      <CopyButton
        text={code}
        label={t('common.copyCode')}
        className="absolute top-1 right-1 bg-sunken opacity-0 group-hover/code:opacity-100 focus-visible:opacity-100"
      />
    </div>
  )
}

/** Highlighted code, unclipped and without a frame. */
export function Code({ code, language }: Props) {
  const element = useRef<HTMLPreElement>(null)
  const draw = useHighlight(element, code, language)
  const lines = code.split('\n').map(draw)
  return (
    <pre ref={element} className="px-3 py-2 font-mono text-code wrap-anywhere whitespace-pre-wrap">
      <code>
        {lines.every((line) => typeof line === 'string')
          ? code
          : lines.map((line, index) => (
              <Fragment key={index}>
                {index > 0 && '\n'}
                {line}
              </Fragment>
            ))}
      </code>
    </pre>
  )
}
