import { expect, test } from 'vitest'
import { splitComments, withComments } from './comment-text'

const comments = [
  { lines: { path: 'my app/a:1.js', side: 'old', from: 7, to: 7 }, quote: '-  one\n\n> two', text: '> Not\n\nthis' },
  { quote: 'A reply', text: '' },
  { lines: { path: 'b.js', side: 'new', from: 1, to: 2 }, quote: '', text: 'Empty lines' },
]

test.for(['', 'Typed\n\nfirst'])('comments after “%s” are read back as they were', (text) => {
  expect(splitComments(withComments(text, comments))).toMatchObject({ text, comments })
})

test.for(['Comment on the plan\n> Yes', 'Comment on a.js:1\n>tight', 'Comment on a.js:1\n> a\nb', '\n\nHello', ''])(
  'what only looks like a comment stays as typed: %j',
  (text) => expect(splitComments(text)).toEqual({ text, comments: [] }),
)
