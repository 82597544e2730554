/** An npm registry on 127.0.0.1 that serves a stand-in adapter and the package that holds its platform's binary. */
import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

const binary = `agent-${process.platform}-${process.arch}`

/** `script` is the adapter's program. */
export async function startRegistry({ name, version }, script = '') {
  const manifests = [
    { name, version, type: 'module', bin: { adapter: 'index.js' }, optionalDependencies: { [binary]: '1.0.0' } },
    { name: binary, version: '1.0.0', scripts: { install: 'exit 1' } },
  ]
  const registry = {
    /** What happens to the download of the binary. */
    binary: 'served' as 'served' | 'missing' | 'stalled',
    /** How many downloads are stalled now. */
    stalled: 0,
    url: '',
    close: () => server.close().closeAllConnections(),
  }
  const server = createServer((request, response) => {
    const path = decodeURIComponent(request.url).slice(1)
    const manifest = manifests.find((candidate) => path.replace(/\.tgz$/, '') === candidate.name)
    const fate = path === `${binary}.tgz` ? registry.binary : 'served'
    if (!manifest || fate === 'missing') {
      response.writeHead(404).end('{}')
    } else if (fate === 'stalled') {
      registry.stalled++
      response.on('close', () => registry.stalled--).write(pack(manifest, script).subarray(0, 100))
    } else if (path.endsWith('.tgz')) {
      response.end(pack(manifest, script))
    } else {
      const release = { ...manifest, dist: { tarball: `${registry.url}${manifest.name}.tgz` } }
      response.end(JSON.stringify({ name: manifest.name, versions: { [manifest.version]: release } }))
    }
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  registry.url = `http://127.0.0.1:${server.address().port}/`
  return registry
}

function pack(manifest, script) {
  const folder = mkdtempSync(join(tmpdir(), 'rejoin-'))
  mkdirSync(join(folder, 'package'))
  writeFileSync(join(folder, 'package/package.json'), JSON.stringify(manifest))
  writeFileSync(join(folder, 'package/index.js'), script)
  const tarball = execFileSync('tar', ['-cz', '-C', folder, 'package'], { maxBuffer: Infinity })
  rmSync(folder, { recursive: true })
  return tarball
}
