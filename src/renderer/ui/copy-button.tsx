import { Check, Copy } from 'lucide-react'
import { useState } from 'react'
import { call } from '../app/ipc'
import { t } from '../app/preferences'
import { report } from '../app/toasts'
import { IconButton } from './button'

interface Props {
  text: string
  label?: string
  className?: string
}

export function CopyButton({ text, label = t('common.copy'), className }: Props) {
  const [copied, setCopied] = useState(false)
  async function copy() {
    await call('system.copy', text)
    setCopied(true)
    setTimeout(() => setCopied(false), 1500)
  }
  return (
    <IconButton
      icon={copied ? Check : Copy}
      label={copied ? t('common.copied') : label}
      className={className}
      onClick={() => void copy().catch(report)}
    />
  )
}
