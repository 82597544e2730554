/** What the demo's model does. No words of a prompt ever become a command. */
import type { Scene } from '../support/model.ts'
import { paragraphs, plan } from './project.ts'

const pace = 25
const steps = ['Look around the project', 'Make the change', 'Check the result']

const tour = paragraphs(
  'This is the demo, so I am a **scripted model** on your own machine. The session around me is real: the agent ran that command, and has written this turn to its log.',
  'To see more, send a prompt with one of these words:',
  '- **write** adds a file, for which Claude Code and Codex ask your permission\n- **plan** works through a task list\n- **ask** puts a question to you, in Claude Code and Codex\n- **delegate** starts a subagent\n- **slow** streams for long enough to stop or steer',
)

export const demoScenes: Scene[] = [
  {
    // The agents' own requests to compact a conversation.
    when: /Respond with TEXT ONLY|CONTEXT CHECKPOINT/,
    steps: [{ text: 'The user is trying the Rejoin demo. No work is in progress.' }],
  },
  {
    when: /^Commit the fix/,
    steps: [{ shell: 'git commit -am "Keep a high tide when readings tie"', approval: true }],
  },
  {
    when: /^Check the other pages/,
    steps: [{ shell: 'grep -rn "<img" site' }, { text: 'Reading. '.repeat(3600), pace: 1000 }],
  },
  { when: /^Count the files/, steps: [{ shell: 'find . -type f | wc -l' }, { text: 'I counted the files.' }] },
  {
    when: /\bwrite\b/i,
    steps: () => [
      {
        text: 'I will leave a note in the project.',
        pace,
        write: `note-${Date.now()}.md`,
        content: '# Note\n\nWritten from Rejoin.\n',
      },
      { text: 'If you allowed it, the new file is in the **Changes** tab.', pace },
    ],
  },
  {
    when: /\bplan\b/i,
    steps: [plan(0, steps), { shell: 'ls' }, { text: 'That is the plan, with its first step under way.', pace }],
  },
  {
    when: /\bask\b/i,
    steps: [{ question: 'Which should I look at first?', options: ['The tests', 'The docs'] }, { text: 'Noted.' }],
  },
  {
    when: /\bdelegate\b/i,
    steps: [{ subagent: 'Count the files in this project.', title: 'Count files' }, { text: 'The subagent is done.' }],
  },
  {
    when: /\bslow\b/i,
    steps: [{ text: Array.from({ length: 120 }, (_, index) => index + 1).join(', '), pace: 250 }],
  },
  {
    when: '',
    steps: [
      { think: 'A look at the folder comes first.', text: 'Let me look around.', pace, shell: 'ls' },
      { text: tour, pace },
    ],
  },
]
