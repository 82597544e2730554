/** Signs Codex in to a made-up organisation, whose server on the loopback address gives it settings and requirements. */
import { once } from 'node:events'
import { createServer } from 'node:http'
import { stringify } from 'smol-toml'
import { onTestFinished } from 'vitest'
import type { Home } from './home.ts'

const id = 'made-up-account'

/** Of each kind, the first wins. */
export function account({ settings = [], requirements = [] }: { settings?: object[]; requirements?: object[] }) {
  const fragments = (parts: object[]) => ({
    enterprise_managed: parts.map((part, index) => ({ id: `${index}`, name: `${index}`, contents: stringify(part) })),
  })
  const answers = {
    '/backend-api/wham/config/bundle': { config_toml: fragments(settings), requirements_toml: fragments(requirements) },
    '/backend-api/wham/accounts/check': {
      accounts: [{ id, workspace_backend_origin: 'https://127.0.0.1', account_routing_override: 'NO_CONSTRAINT' }],
    },
  }
  return async (home: Home) => {
    const server = createServer(({ url }, response) => {
      const answer = answers[url.split('?')[0]]
      response.writeHead(answer ? 200 : 404, { 'content-type': 'application/json' }).end(JSON.stringify(answer ?? {}))
    })
    await once(server.listen(0, '127.0.0.1'), 'listening')
    onTestFinished(() => server.close().closeAllConnections())
    const claims = {
      exp: Math.floor(Date.now() / 1000) + 86_400,
      'https://api.openai.com/auth': { chatgpt_plan_type: 'enterprise', chatgpt_user_id: id, chatgpt_account_id: id },
    }
    const token = [{ alg: 'none' }, claims, {}]
      .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
      .join('.')
    const tokens = { id_token: token, access_token: token, refresh_token: 'none', account_id: id }
    home.json('.codex/auth.json', { auth_mode: 'chatgpt', tokens, last_refresh: new Date().toISOString() })
    home.toml('.codex/config.toml', {
      chatgpt_base_url: `http://127.0.0.1:${server.address().port}/backend-api`,
      features: { apps: false },
    })
  }
}
