import { type DemoProject, fenced, paragraphs } from '../project.ts'

const styles = `:root {
  --paper: #fffdf8;
  --ink: #22201c;
}

body {
  background: var(--paper);
  color: var(--ink);
}
`

const page = `<!doctype html>
<html lang="en">
  <title>Field notes</title>
  <link rel="stylesheet" href="styles.css" />
  <h1>Field notes</h1>
  <input type="search" placeholder="Search" />
</html>
`

export const fieldNotes: DemoProject = {
  name: 'field-notes',
  files: {
    'AGENTS.md': 'Plain HTML and CSS, with no build step.\n',
    'CLAUDE.md': 'Keep colours in custom properties.\n',
    'site/styles.css': styles,
    'site/index.html': page,
  },
  sessions: [
    {
      agent: 'claude',
      title: 'Dark theme without a flash',
      branch: 'dark',
      hoursAgo: 5,
      turns: [
        {
          prompt: 'Add a dark theme that follows the system. No JavaScript, and no white flash on load.',
          steps: [
            { read: 'site/styles.css', content: styles },
            {
              edit: 'site/styles.css',
              from: '  --paper: #fffdf8;\n  --ink: #22201c;',
              to: '  color-scheme: light dark;\n  --paper: light-dark(#fffdf8, #171614);\n  --ink: light-dark(#22201c, #e9e5dc);',
            },
            {
              say: paragraphs(
                'Each colour now has both values in one place:',
                fenced('css', '--paper: light-dark(#fffdf8, #171614);'),
                'The browser chooses before the first paint, so nothing flashes. `color-scheme` also darkens the scroll bars and the search field.',
              ),
            },
          ],
        },
      ],
    },
    {
      agent: 'codex',
      title: 'Accessibility pass on the home page',
      hoursAgo: 52,
      turns: [
        {
          prompt: 'Check the home page for accessibility problems and fix the easy ones.',
          steps: [
            {
              subagent: 'List the form controls in site/index.html that have no accessible name.',
              title: 'Audit form controls',
              steps: [{ read: 'site/index.html', content: page }, { say: 'The search field has only a placeholder.' }],
            },
            {
              edit: 'site/index.html',
              from: '  <input type="search" placeholder="Search" />',
              to: '  <input type="search" placeholder="Search" aria-label="Search notes" />',
            },
            {
              say: 'The search field now has a name.\n\nOne thing is left for you: the page has no `<main>` landmark.',
            },
          ],
        },
      ],
    },
    {
      agent: 'dsh',
      title: 'Draft the release notes',
      hoursAgo: 100,
      turns: [
        {
          prompt: 'Draft short release notes for the first public version.',
          steps: [
            { shell: 'ls site', output: 'index.html\nstyles.css' },
            {
              say: '## Field notes 1.0\n\nOne page and one style sheet.\n\n- Loads without JavaScript\n- Sets no cookies',
            },
          ],
        },
      ],
    },
  ],
}
