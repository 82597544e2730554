/** How the reader wants diffs shown, and which changes they have viewed. A mark is a hash, and names no file. */
import { create } from 'zustand'
import { persist } from 'zustand/middleware'

export type Layout = 'unified' | 'split'

interface Options {
  layout: Layout
  /** Until the reader has chosen, it shows where there is room. */
  fileList?: boolean
  /** Versions of files, oldest first. A file that changes again has another, and so is no longer viewed. */
  viewed: string[]
}

const mostMarks = 10_000

export const useOptions = create(persist((): Options => ({ layout: 'unified', viewed: [] }), { name: 'changes' }))

export function setViewed(version: string, isViewed: boolean): void {
  const others = useOptions.getState().viewed.filter((other) => other !== version)
  useOptions.setState({ viewed: isViewed ? [...others, version].slice(-mostMarks) : others })
}
