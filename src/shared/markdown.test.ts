import * as fc from 'fast-check'
import { marked } from 'marked'
import { expect, test } from 'vitest'
import { inertMarkdown } from './inert-markdown'
import { translator } from './locales'
import { rowsMarkdown, sessionMarkdown } from './markdown'

const t = translator('en')

test('writes a conversation, with a subagent under its call and no injected context', () => {
  const rows = [
    { type: 'injected', id: 'i', producer: 'hook', text: 'secret' },
    { type: 'user', id: 'u', blocks: [{ type: 'text', text: 'Fix foo_bar' }] },
    { type: 'tool_call', id: 'a', name: 'Bash', command: 'make', output: '\x1b[31mno\x1b[0m\n', exitCode: 2 },
    { type: 'tool_call', id: 'b', name: 'Task', title: 'Look around' },
    { type: 'tool_call', id: 'c', name: 'Edit', diffs: [{ path: 'a', oldText: 'x\ny\n', newText: 'x\nz\n' }] },
    { type: 'message', id: 'n', parent: 'b', text: 'Found it.' },
    { type: 'turn_result', id: 'r', stopReason: 'cancelled' },
  ]
  expect(sessionMarkdown({ agent: 'one', sessionId: 's', cwd: '/p', title: 'A <b>' }, rows, t).split('\n\n')).toEqual([
    '# A \\<b>',
    '`one` · `s` · `/p`',
    '## You',
    'Fix foo_bar',
    '## Agent',
    '**Bash** · Exit 2',
    '```sh\nmake\n```',
    '```\nno\n```',
    '**Task** · Look around',
    '> Found it.',
    '**Edit**',
    '```diff\n--- a\n+++ a\n-y\n+z\n```',
    '*Stopped*\n',
  ])
})

test('keeps ordinary Markdown as it was written', () => {
  const text = [
    '## Plan',
    'Use `Map<K, V>` and **see** [the *docs*](https://example.com/a).',
    '1. One\n2. Two',
    '- [x] Done\n- [ ] Open',
    '| a | b |\n| --- | --: |\n| `<c>` | d |',
    '> Quoted',
    '```html\n<script>x</script>\n```',
  ].join('\n\n')
  expect(inertMarkdown(text)).toBe(text)
})

test('an image becomes a link, and other addresses become text', () => {
  expect(inertMarkdown('![a](https://example.com/a.png) [b](javascript:x) [c](file:///etc)')).toBe(
    '[a](https://example.com/a.png) b (javascript:x) c (file\\:///etc)',
  )
})

const pieces = [
  '` `` ``` ```` ~ ~~ ~~~ * ** _ \\ ! [ ] ( ) | - > # : = 1. [x] www. a b &lt; <!-- </pre> <pre>'.split(' '),
  [' ', '    ', '\t', '\n', '\n', '\n\n', '\r', '\u2028', '\x1b[2J', '\x1b]0;x\x07', '\x9b', '- ', '> ', '\n|-|\n'],
  ['<img src=x>', '<script>', '![i](https://example.com/i)', '[l](javascript:x)', '<javascript:x>', '[r]: file:///x'],
  ['[r]', 'https://example.com/', '](https://example.com)', '`<b>`'],
].flat()
const hostile = fc.array(fc.constantFrom(...pieces), { maxLength: 24, size: 'max' }).map((parts) => parts.join(''))

test('nothing in a session becomes HTML, an image, a script link or an escape code, or swallows what follows', async () => {
  const property = fc.property(hostile, hostile, (a, b) => {
    const rows = [
      {
        type: 'user',
        id: 'u',
        blocks: [
          { type: 'text', text: a },
          { type: 'file', name: b },
        ],
      },
      { type: 'thought', id: 't', text: b },
      { type: 'tool_call', id: 'c', name: a, title: b, paths: [a, b], prose: a, output: b },
      { type: 'notice', id: 'n', level: 'info', text: a },
      { type: 'message', id: 'm', text: b },
      { type: 'user', id: 'end', blocks: [{ type: 'text', text: 'The end' }] },
    ]
    const markdown = rowsMarkdown(rows, t)
    const tokens = marked.lexer(markdown)
    const unsafe = []
    void marked.walkTokens(tokens, ({ type, href, raw }) => {
      if (type === 'html' || type === 'image' || (type === 'link' && !/^(https?|mailto):/.test(href))) unsafe.push(raw)
    })
    expect(unsafe).toEqual([])
    expect(markdown.replaceAll(/[\n\t]/g, '')).not.toMatch(/\p{Cc}/u)
    expect(tokens.at(-1)).toMatchObject({ type: 'paragraph', text: 'The end' })
  })
  await fc.assert(property, { seed: 7, numRuns: 1500 })
})
