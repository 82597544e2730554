import { ImageDown, ImageOff } from 'lucide-react'
import { use, useTransition } from 'react'
import type { ImageBlock } from '../../shared/items'
import { thisMachine } from '../../shared/session'
import { call } from '../app/ipc'
import { openDialog } from '../app/navigation'
import { say, t } from '../app/preferences'
import { report } from '../app/toasts'
import { Spinner } from '../ui/spinner'
import { useAsync } from '../ui/use-async'
import { RowSource } from './row-scope'

export function Images({ images, className = '' }: { images?: ImageBlock[]; className?: string }) {
  if (!images?.length) return null
  return (
    <div className={`flex flex-wrap gap-2 ${className}`}>
      {images.map((image, index) => (
        <Thumbnail key={index} image={image} />
      ))}
    </div>
  )
}

/** Its size is fixed, so nothing moves when the bytes arrive. A large one on another machine waits for a click. */
function Thumbnail({ image: { mimeType, data, locator, name = t('common.image') } }: { image: ImageBlock }) {
  const source = use(RowSource)
  const load = async (method: 'session.image' | 'session.smallImage') =>
    locator ? call(method, { ...source, locator }) : `data:${mimeType};base64,${data}`
  const { value, problem, loading } = useAsync(locator ?? '', () =>
    load(source.machine === thisMachine ? 'session.image' : 'session.smallImage'),
  )
  const [isFetching, startFetching] = useTransition()
  const open = () =>
    startFetching(async () => {
      const url = value ?? (await load('session.image').catch(report))
      if (url) openDialog({ kind: 'image', url })
    })
  return (
    <button
      type="button"
      aria-label={name}
      title={problem ? say(problem) : name}
      disabled={loading || problem !== undefined}
      onClick={() => isFetching || open()}
      className="grid size-24 place-items-center overflow-hidden rounded-lg border bg-sunken text-faint"
    >
      {value && <img src={value} alt="" decoding="async" className="size-24 object-cover" />}
      {problem && <ImageOff aria-hidden size={18} />}
      {!value && !problem && !loading && (isFetching ? <Spinner /> : <ImageDown aria-hidden size={18} />)}
    </button>
  )
}
