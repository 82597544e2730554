import { parse } from 'jsonc-parser'
import { type Fields, fields } from './logs/json'
import { readPlainFile } from './project-folder'

/** A settings file that may have comments. One that is missing is empty. */
export async function readJsonc(path: string): Promise<Fields> {
  return fields(parse((await readPlainFile(path)) ?? ''))
}
