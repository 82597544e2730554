const megabyte = 1024 * 1024
const minute = 60_000

/** Times are in milliseconds. docs/reference.md lists those that a user can meet. */
export const bounds = {
  fileBytes: 16 * megabyte,
  /** Of files that one snapshot meets for the first time. */
  newFiles: 10_000,
  /** That one snapshot reads. A working copy holds as much of the repository's, and is made anew once it has read as much. */
  snapshotBytes: 256 * megabyte,
  /** Of both versions of all that one turn changed. */
  turnBytes: 512 * megabyte,
  /** Of all that is stored. */
  totalBytes: 1024 * megabyte,
  entriesPerSession: 500,
  age: 30 * 24 * 60 * minute,
  /** Named for one turn. */
  leftOut: 100,
  /** Working copies that no turn is using. */
  idleCopies: 6,
  idleCopy: 60 * minute,
  /** Before a message goes without a snapshot. */
  beforeSend: 10_000,
  /** Before a turn is shown as over although its snapshot is not. */
  afterTurn: 2000,
  /** For git to look through a folder. */
  scan: 2 * minute,
  /** By which a file's times may lag behind the clock. */
  clockSlack: 2000,
  betweenSweeps: 60 * minute,
}
