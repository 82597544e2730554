import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { dataFolderOf } from './launch.ts'

/** As if the user had pressed "Trust this folder" for each of these agents in each of these folders. */
export function trustInRejoin(home: string, agents: string[], folders: string[]): void {
  const answers = agents.flatMap((agent) => [...new Set(folders)].map((folder) => ({ agent, folder })))
  mkdirSync(dataFolderOf({ home }), { recursive: true })
  writeFileSync(join(dataFolderOf({ home }), 'trust.json'), JSON.stringify({ folders: answers }))
}
