/** Where Codex's settings and requirements come from, apart from a project's own. */
import { existsSync } from 'node:fs'
import { basename, join } from 'node:path'
import { parse } from 'smol-toml'
import { outputOf } from '../../../processes/running'
import { type Fields, fields, parseFields, records, string, time } from '../../logs/json'
import { readPlainFile } from '../../project-folder'

export interface Layer {
  file: string
  /** Undefined for a file that cannot be parsed. */
  config: Fields | undefined
}

/** In each list, a later layer wins. */
export interface Policy {
  settings: Layer[]
  requirements: Layer[]
}

export async function readLayer(file: string): Promise<Layer> {
  return layerOf(file, await readPlainFile(file))
}

/**
 * What an organisation has set for the account. Codex fetches it as it starts, unless this copy is still valid, so one
 * that had run out by `since` is of an earlier login.
 */
export async function accountPolicy(home: string, since: number): Promise<Policy> {
  const file = join(home, 'cloud-config-bundle-cache.json')
  const copy = fields(parseFields((await readPlainFile(file)) ?? '')?.signed_payload)
  const bundle = (time(copy.expires_at) ?? 0) > since ? fields(copy.bundle) : {}
  const layers = (part: unknown) =>
    records(fields(part).enterprise_managed)
      .map(({ contents }) => layerOf(file, string(contents)))
      .reverse()
  return { settings: layers(bundle.config_toml), requirements: layers(bundle.requirements_toml) }
}

/** What macOS's device management has set, for the computer and then for the user. */
export async function devicePolicy(
  userHome: string,
  folder = '/Library/Managed Preferences',
  asJson = (file: string) => outputOf('/usr/bin/plutil', ['-convert', 'json', '-o', '-', file]),
): Promise<Policy> {
  const files = ['', basename(userHome)].map((user) => join(folder, user, 'com.openai.codex.plist')).filter(existsSync)
  const profiles = await Promise.all(files.map(async (file) => ({ file, values: parseFields(await asJson(file)) })))
  const layers = (key: string) =>
    profiles.map(({ file, values }) =>
      values ? layerOf(file, Buffer.from(string(values[key]) ?? '', 'base64').toString()) : { file, config: undefined },
    )
  return { settings: layers('config_toml_base64'), requirements: layers('requirements_toml_base64') }
}

function layerOf(file: string, text: string | undefined): Layer {
  try {
    return { file, config: parse(text ?? '') }
  } catch {
    return { file, config: undefined }
  }
}
