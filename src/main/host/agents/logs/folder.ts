/** Editors on Windows give the drive in lower case and terminals in upper case, though the folder is the same. */
export function withUpperDrive(folder: string): string {
  return folder.replace(/^[a-z](?=:[\\/])/, (drive) => drive.toUpperCase())
}
