import { HtmlRenderer, Parser } from 'commonmark'
import * as fc from 'fast-check'
import { marked } from 'marked'
import { expect, test } from 'vitest'
import { inertMarkdown } from './inert-markdown'
import { translator } from './locales'
import { rowsMarkdown, sessionMarkdown } from './markdown'

const t = translator('en')

/** What CommonMark's reference parser makes of a text. Rejoin itself uses neither it nor marked. */
function referenceNodes(markdown) {
  const nodes = []
  const walker = new Parser().parse(markdown).walker()
  for (let step = walker.next(); step; step = walker.next()) if (step.entering) nodes.push(step.node)
  return nodes
}
const referenceHtml = (markdown) => new HtmlRenderer().render(new Parser().parse(markdown))
const exportedPrompt = (text) =>
  rowsMarkdown([{ type: 'user', id: 'u', blocks: [{ type: 'text', text }] }], t).replace('## You\n\n', '')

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
    '```diff\n--- a\n+++ a\n x\n-y\n+z\n```',
    '*Stopped*\n',
  ])
})

test('says once why a turn failed and what a subagent was asked, and never that a call is running', () => {
  const rows = [
    { type: 'tool_call', id: 'a', name: 'Task', prose: 'Look', status: 'running' },
    { type: 'user', id: 'u', parent: 'a', blocks: [{ type: 'text', text: 'Look' }] },
    {
      type: 'turn_result',
      id: 'r',
      stopReason: 'failed',
      problem: { key: 'logs.turnFailed', values: { cause: 'No' } },
    },
  ]
  expect(rowsMarkdown(rows, t)).toBe('## Agent\n\n**Task** · No result\n\n> Look\n\n*The turn failed: No*')
})

test('keeps ordinary Markdown as it was written', () => {
  const text = [
    '## Plan',
    'Use `Map<K, V>` and **see** [the *docs*](https://example.com/a).',
    '1. One\n2. Two',
    '- [x] Done\n- [ ] Open',
    '| a | b |\n| --- | --: |\n| `<c>` | d |',
    '> Quoted',
    '* See __init__.py,   2 * 3 and `a  b`\n  * _nested_',
    '3) `List<T>` in __init__.py\n   - [ ] `a[0]`\n4) Next',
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
    for (const { type, destination, literal } of referenceNodes(markdown)) {
      if (/^html|image/.test(type) || (type === 'link' && !/^(https?|mailto):/.test(destination))) unsafe.push(literal)
    }
    expect(unsafe).toEqual([])
    expect(referenceHtml(markdown)).toMatch(/<p>The end<\/p>\n$/)
    expect(markdown.replaceAll(/[\n\t]/g, '')).not.toMatch(/\p{Cc}/u)
    expect(tokens.at(-1)).toMatchObject({ type: 'paragraph', text: 'The end' })
  })
  await fc.assert(property, {
    seed: Number(process.env.FUZZ_SEED ?? 7),
    numRuns: Number(process.env.FUZZ_RUNS ?? 1500),
  })
})

test('a prompt comes out as typed, in the file and in a viewer', async () => {
  const code = 'Fix __init__.py:\n\ndef f():\n    return a[0] * 2\n\t# <b>'
  expect(exportedPrompt(code)).toBe(`\`\`\`text\n${code}\n\`\`\``)
  expect(exportedPrompt('Why is foo_bar slow?\n\n为什么？')).toBe('Why is foo_bar slow?\n\n为什么？')

  const typed = fc
    .array(fc.constantFrom(...pieces.filter((piece) => !/[^\n\t -~]/.test(piece)), 'word', ' word'), { maxLength: 8 })
    .map((parts) => `${parts.join('')}z`)
  const property = fc.property(typed, (text) => {
    const markdown = exportedPrompt(text)
    expect(markdown).toContain(text)
    const shown = referenceNodes(markdown).map(({ type, literal }) => {
      if (type === 'text' || type === 'code_block') return literal
      return { document: '', paragraph: '\n\n' }[type] ?? `(${type})`
    })
    expect(shown.join('').replace(markdown === text ? /^\n\n/ : /\n$/, '')).toBe(text)
  })
  await fc.assert(property, { seed: 7, numRuns: 2000 })
})

test('a reply that is written afresh reads as it did', async () => {
  const phrases = [
    ['a', '`x<y>`', '`` ` ``', '`a  b`', '**b**', '__init__.py', '_c_', 'a[0]', '1 < 2', '2 * 3', '&amp;lt;'],
    ['\\*', 'snake_case', '[l](https://example.com/a)', '<https://example.com/b>', 'C:\\dir', 'wow!', '汉字'],
  ].flat()
  const words = fc.array(fc.constantFrom(...phrases), { minLength: 1, maxLength: 5 }).map((parts) => parts.join(' '))
  const forms = [
    (a, b) => `${a}\n${b}`,
    (a) => `## ${a}`,
    (a, b) => `> ${a}\n>\n> ${b}`,
    (a, b) => `- ${a}\n  - ${b}\n- c`,
    (a, b) => `7. ${a}\n\n   ${b}\n\n8. c`,
    (a, b) => `* ${a}\n  \`\`\`js\n  ${b}\n  \`\`\``,
    (a, b) => `~~~py\n    ${a}\n\n\t${b}\n\n~~~`,
  ]
  const block = fc.tuple(fc.constantFrom(...forms), words, words).map(([form, a, b]) => form(a, b))
  const property = fc.property(fc.array(block, { maxLength: 4 }), (blocks) => {
    const text = blocks.join('\n\n')
    expect(referenceHtml(inertMarkdown(text))).toBe(referenceHtml(text))
  })
  await fc.assert(property, { seed: 7, numRuns: 1000 })
})

test('an edit is exported with only its changed lines marked', () => {
  const diffs = [{ path: 'a', oldText: 'one\nsame\ntwo\n', newText: '1\nsame\n2\n' }]
  expect(rowsMarkdown([{ type: 'tool_call', id: 'c', diffs }], t)).toContain('-one\n+1\n same\n-two\n+2\n')
})
