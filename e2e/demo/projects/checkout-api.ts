import { type DemoProject, fenced, paragraphs, plan } from '../project.ts'

const webhooks = `import { charges } from './charges.js'

const handled = new Set()

export async function onPaymentEvent(event) {
  if (handled.has(event.id)) return
  await charges.capture(event.orderId, event.amount)
  handled.add(event.id)
}
`

const money = `export function total(lines, taxRate) {
  const net = lines.reduce((sum, line) => sum + line.cents * line.quantity, 0)
  return net * (1 + taxRate)
}
`

const webhooksTest = `import assert from 'node:assert/strict'
import { test } from 'node:test'
import { charges } from '../src/charges.js'
import { onPaymentEvent } from '../src/webhooks.js'

test('an event that arrives twice at once is captured once', async () => {
  const event = { id: 'evt_1', orderId: 'ord_7', amount: 4200 }
  await Promise.all([onPaymentEvent(event), onPaymentEvent(event)])
  assert.equal(charges.captured.length, 1)
})
`

const decision = `# Rate limits

Each API key has a bucket of 200 requests, refilled at 20 a second.
A refusal is a 429 with \`Retry-After\`.
`

const bucket = `/** Gives the seconds to wait, or 0 if the request may go ahead. */
export function take(bucket, now) {
  bucket.tokens = Math.min(200, bucket.tokens + (now - bucket.at) / 50)
  bucket.at = now
  if (bucket.tokens < 1) return (1 - bucket.tokens) / 20
  bucket.tokens -= 1
  return 0
}
`

const steps = [
  'Reproduce the double charge in a test',
  'Claim the event before capturing',
  'Keep claims in the database',
]
const testName = 'an event that arrives twice at once is captured once'

export const checkoutApi: DemoProject = {
  name: 'checkout-api',
  files: {
    'CLAUDE.md':
      '# checkout-api\n\nReproduce a bug in a test before you fix it.\nRun `node --test` before you finish.\n',
    'AGENTS.md': '# checkout-api\n\nAmounts are whole cents.\nDecisions are recorded in `docs/`.\n',
    'package.json': '{ "name": "checkout-api", "type": "module", "scripts": { "test": "node --test" } }\n',
    'src/webhooks.js': webhooks,
    'src/money.js': money,
    'src/charges.js': `export const charges = {
  captured: [],
  async capture(orderId, amount) {
    this.captured.push({ orderId, amount })
  },
}
`,
  },
  sessions: [
    {
      agent: 'claude',
      title: 'Fix double charges on webhook retries',
      branch: 'retries',
      hoursAgo: 0.1,
      turns: [
        {
          prompt:
            'Three customers were charged twice last night. The provider says it retried their webhooks. Can you find out why?',
          steps: [
            { think: 'Retries are normal, so the handler has to be idempotent. First see how it remembers events.' },
            { read: 'src/webhooks.js', content: webhooks },
            {
              subagent: 'Find every caller of charges.capture and say whether it can run twice for one order.',
              title: 'Find other callers of capture',
              steps: [
                {
                  shell: 'rg -n "capture\\(" src',
                  output:
                    'src/charges.js:3:  async capture(orderId, amount) {\nsrc/webhooks.js:7:  await charges.capture(event.orderId, event.amount)',
                },
                { say: 'The webhook handler is the only caller.' },
              ],
            },
            plan(0, steps),
            { write: 'test/webhooks.test.js', content: webhooksTest },
            {
              shell: 'node --test',
              output: `\u001B[31m✖ ${testName}\u001B[0m (2.1ms)\n  AssertionError: 2 !== 1\n\nℹ pass 0\nℹ fail 1`,
              exitCode: 1,
            },
            {
              say: 'It is a **race condition**. An event is marked as handled only *after* the capture returns, so a retry that arrives during a slow capture passes the check too. The new test reproduces it.',
            },
          ],
          compaction:
            'A webhook retry during a slow capture charges twice, because `onPaymentEvent` marks the event only afterwards. `test/webhooks.test.js` reproduces it, and fails.',
        },
        {
          prompt: 'Good catch. Fix it, but a failed capture still has to be retryable.',
          steps: [
            plan(1, steps),
            {
              edit: 'src/webhooks.js',
              from: '  await charges.capture(event.orderId, event.amount)\n  handled.add(event.id)',
              to: `  handled.add(event.id)
  try {
    await charges.capture(event.orderId, event.amount)
  } catch (error) {
    handled.delete(event.id)
    throw error
  }`,
            },
            { shell: 'node --test', output: `\u001B[32m✔ ${testName}\u001B[0m (1.4ms)\n\nℹ pass 1\nℹ fail 0` },
            plan(2, steps),
            {
              say: paragraphs(
                'Fixed. The handler now claims the event **before** it captures, and gives the claim back if the capture fails.',
                '| A retry arrives | Before | Now |\n| --- | --- | --- |\n| during the capture | charged twice | ignored |\n| after a failed capture | charged once | charged once |',
                'Claims are still in memory, so two instances could race. A primary key would close that gap:',
                fenced('sql', 'insert into payment_events (id) values ($1)\non conflict do nothing returning id;'),
              ),
            },
          ],
        },
      ],
    },
    {
      agent: 'codex',
      title: 'Round tax to whole cents',
      branch: 'tax',
      hoursAgo: 3,
      turns: [
        {
          prompt: 'An invoice shows a total of 23.7881. Where does the fraction come from?',
          steps: [
            { think: '**Tracing the total**\n\nAmounts are cents, so a fraction has to come from the tax rate.' },
            { read: 'src/money.js', content: money },
            {
              edit: 'src/money.js',
              from: '  return net * (1 + taxRate)',
              to: '  return net + Math.round(net * taxRate)',
            },
            {
              shell: `node -e "import('./src/money.js').then((m) => console.log(m.total([{ cents: 1999, quantity: 1 }], 0.19)))"`,
              output: '2379',
            },
            {
              edit: 'AGENTS.md',
              from: 'Amounts are whole cents.',
              to: 'Amounts are whole cents. Round once for each order.',
            },
            {
              say: '`total` never rounded the tax. It now rounds once for the whole order, so 19.99 at 19% comes to **23.79**. I added the rule to `AGENTS.md`.',
            },
          ],
        },
      ],
    },
    {
      agent: 'dsh',
      title: 'Design rate limits for the public API',
      hoursAgo: 27,
      turns: [
        {
          prompt: 'We open the API to partners next month. Token bucket or sliding window?',
          steps: [
            { think: 'Partners import orders in batches, so bursts matter more than a smooth rate.' },
            {
              say: paragraphs(
                'A **token bucket**, because partners send orders in bursts.',
                '- It stores two numbers for each key.\n- A quiet partner can send a whole batch at once.\n- `Retry-After` follows from the refill rate.',
              ),
            },
          ],
        },
        {
          prompt: 'Write that down as a decision record.',
          steps: [
            {
              write: 'docs/rate-limits.md',
              content: decision,
            },
            {
              say: 'It is in `docs/rate-limits.md`. The two numbers are a first guess, to check against the pilot partner’s traffic.',
            },
          ],
        },
        {
          prompt: 'Build it. Start with the bucket, and stop before you touch the handlers.',
          steps: [
            {
              task: 'Survey the entry points',
              steps: [
                { shell: 'ls src', output: 'charges.js\nmoney.js\nwebhooks.js' },
                { read: 'src/webhooks.js', content: webhooks },
                { read: 'src/money.js', content: money },
                { shell: 'rg -n "export" src -c', output: 'src/charges.js:1\nsrc/money.js:1\nsrc/webhooks.js:1' },
              ],
              summary: 'Only the payment webhook takes requests so far, and it must never be limited.',
            },
            {
              task: 'Limit each API key',
              steps: [
                {
                  task: 'Write the token bucket',
                  steps: [
                    { write: 'src/bucket.js', content: bucket },
                    { shell: 'node --check src/bucket.js' },
                    { read: 'docs/rate-limits.md', content: decision },
                  ],
                  summary: '`src/bucket.js` holds 200 requests and refills at 20 a second, as the record says.',
                },
                {
                  task: 'Refuse with Retry-After',
                  steps: [
                    { read: 'src/bucket.js', content: bucket },
                    { say: '`take` already gives the seconds to wait. Shall I round them up for `Retry-After`?' },
                  ],
                },
              ],
            },
          ],
        },
      ],
    },
    {
      agent: 'claude',
      title: 'Explain the refund flow',
      hoursAgo: 150,
      turns: [
        {
          prompt: 'How do refunds work here?',
          steps: [
            { shell: 'rg -il refund src', exitCode: 1 },
            { say: 'They don’t yet: nothing in `src` mentions refunds. The service only captures payments.' },
          ],
        },
      ],
    },
  ],
}
