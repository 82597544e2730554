/** Which Electron an install gets, with the real installer and a mirror on 127.0.0.1. */
import { execFile } from 'node:child_process'
import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { cpSync, readFileSync, utimesSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { crc32 } from 'node:zlib'
import { expect, onTestFinished, test } from 'vitest'
import { electronPackage } from '../bin/find-electron.js'
import { createSandbox } from '../e2e/support/sandbox.ts'

const { folder, version } = electronPackage()

/** With no compression. */
function zip(files: Record<string, string>) {
  const words = (...values) => Buffer.from(Uint32Array.from(values).buffer)
  const halves = (...values) => Buffer.from(Uint16Array.from(values).buffer)
  let [body, index] = [Buffer.alloc(0), Buffer.alloc(0)]
  for (const [name, text] of Object.entries(files)) {
    const facts = [halves(20, 0, 0, 0, 33), words(crc32(text), text.length, text.length), halves(name.length, 0)]
    const place = [halves(0, 0, 0), words(0, body.length), Buffer.from(name)]
    index = Buffer.concat([index, words(0x02014b50), halves(20), ...facts, ...place])
    body = Buffer.concat([body, words(0x04034b50), ...facts, Buffer.from(name + text)])
  }
  const count = Object.keys(files).length
  const end = [words(0x06054b50), halves(0, 0, count, count), words(index.length, body.length), halves(0)]
  return Buffer.concat([body, index, ...end])
}

test.runIf(process.platform === 'linux').each(['.electron-fallback', 'electron/dist'])(
  'a fallback in %s runs until a daily try brings the real Electron',
  async (place) => {
    const box = createSandbox({ agents: false })
    const download = zip({ electron: 'real', version })
    const mirror = { isUp: false, requests: 0 }
    const server = createServer((_, response) => {
      mirror.requests++
      response.writeHead(mirror.isUp ? 200 : 404).end(download)
    })
    await once(server.listen(0, '127.0.0.1'), 'listening')
    onTestFinished(() => void server.close(box.remove))

    const at = (path) => join(box.home, path)
    box.write('package.json', '{"type": "module"}')
    cpSync(join(import.meta.dirname, '../bin'), at('bin'), { recursive: true })
    for (const name of ['package.json', 'install.js']) cpSync(join(folder, name), at(`node_modules/electron/${name}`))
    const checksums = {
      [`electron-v${version}-linux-${process.arch}.zip`]: createHash('sha256').update(download).digest('hex'),
    }
    box.write('node_modules/electron/checksums.json', JSON.stringify(checksums))
    box.write(`node_modules/${place}/electron`, 'fallback')
    box.write(`node_modules/${place}/version`, '41.1.0')
    if (place === 'electron/dist') box.write('node_modules/electron/path.txt', 'electron')

    const NODE_PATH = [join(folder, 'node_modules'), join(folder, '..')].join(':')
    const env = { ...box.env, NODE_PATH, ELECTRON_MIRROR: `http://127.0.0.1:${server.address().port}/` }
    async function evaluate(code) {
      const script = `import('./bin/electron.js').then((bin) => console.log(${code}))`
      return (await promisify(execFile)(process.execPath, ['-e', script], { cwd: box.home, env })).stdout.trim()
    }
    const running = async () => readFileSync(await evaluate('bin.electronPath()'), 'utf8')

    expect([await running(), mirror.requests]).toEqual(['fallback', 0])
    await evaluate('bin.retryDownload()')
    await expect.poll(() => mirror.requests, { timeout: 20_000 }).toBe(1)
    await evaluate('bin.retryDownload()')
    expect(await evaluate('bin.download()')).toContain('404')
    expect([await running(), mirror.requests]).toEqual(['fallback', 2])

    mirror.isUp = true
    utimesSync(at('.cache/rejoin/electron-download-tried'), 1, 1)
    await evaluate('bin.retryDownload()')
    await expect.poll(running, { timeout: 20_000 }).toBe('real')
    expect(readFileSync(at('node_modules/.electron-fallback/electron'), 'utf8')).toBe('fallback')
  },
)
