/** What the user has marked sessions and folders with, as it is stored. */
import { z } from 'zod'

/** `continuedIn` has the keys of the sessions that took over its work, oldest first. */
export const marks = z
  .object({ pinned: z.boolean(), hidden: z.boolean(), unread: z.boolean(), continuedIn: z.array(z.string()) })
  .partial()
export type Marks = z.infer<typeof marks>

/** A `muted` folder's sessions raise no notification. */
export const folderMarks = z.object({ hidden: z.boolean(), muted: z.boolean() }).partial()
export type FolderMarks = z.infer<typeof folderMarks>

export const allMarks = z.object({
  /** By session key. */
  sessions: z.record(z.string(), marks).default({}),
  /** By folder key. */
  folders: z.record(z.string(), folderMarks).default({}),
})
export type AllMarks = z.infer<typeof allMarks>
