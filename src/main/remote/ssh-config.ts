/** The names that the user's ssh config gives to machines. Only ssh itself ever acts on that config. */
import { glob } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { machineName } from '../../shared/machines'
import { splitWords } from '../../shared/words'
import { readPlainFile } from '../host/agents/project-folder'
import { expandHome } from '../paths'

export async function configuredNames(home: string): Promise<string[]> {
  const folder = join(home, '.ssh')
  const names = new Set<string>()
  // A set's loop also reaches what is added meanwhile, and each file only once.
  const files = new Set([join(folder, 'config')])
  for (const file of files) {
    for (const [, keyword = '', rest = ''] of ((await readPlainFile(file)) ?? '').matchAll(
      /^[ \t]*(host|include)[ \t=]+(.*)/gim,
    )) {
      for (const word of splitWords(rest.replace(/(^|\s)#.*/, ''))) {
        if (keyword.toLowerCase() === 'host') names.add(word)
        else for await (const path of glob(expandHome(word, home), { cwd: folder })) files.add(resolve(folder, path))
      }
    }
  }
  return [...names].filter((name) => machineName.test(name))
}
