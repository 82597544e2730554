import { ImageOff } from 'lucide-react'
import { use } from 'react'
import type { ImageBlock } from '../../shared/items'
import { call } from '../app/ipc'
import { openDialog } from '../app/navigation'
import { say, t } from '../app/preferences'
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

/** Its size is fixed, so nothing moves when the bytes arrive. */
function Thumbnail({ image: { mimeType, data, locator, name = t('common.image') } }: { image: ImageBlock }) {
  const source = use(RowSource)
  const { value: url, problem } = useAsync(locator ?? '', async () =>
    locator ? call('session.image', { ...source, locator }) : `data:${mimeType};base64,${data}`,
  )
  return (
    <button
      type="button"
      aria-label={name}
      title={problem ? say(problem) : name}
      disabled={!url}
      onClick={() => url && openDialog({ kind: 'image', url })}
      className="grid size-24 place-items-center overflow-hidden rounded-lg border bg-sunken"
    >
      {url && <img src={url} alt="" decoding="async" className="size-24 object-cover" />}
      {problem && <ImageOff aria-hidden size={18} className="text-faint" />}
    </button>
  )
}
