export const session = {
  unknown: 'No agent has a session with the id {{id}}. It may have been deleted.',
  home: {
    title: 'Pick up where you left off',
    text_one: 'Choose the session on the left, or start another.',
    text_other: 'Choose one of your {{count}} sessions, search inside all of them, or start another.',
  },
  announce: {
    waiting: '{{agent}} needs you in “{{title}}”.',
    ended: '{{agent}} finished its turn in “{{title}}”.',
  },
  views: 'Views',
  tab: {
    transcript: 'Transcript',
    changes: 'Changes',
    context: 'Context',
  },
  more: 'More actions',
  disconnectHint: 'Release the session. The conversation stays with the agent.',
  pin: 'Pin',
  unpin: 'Unpin',
  hide: 'Hide',
  unhide: 'Unhide',
  rename: 'Rename session',
  title: 'Title',
  linkCopied: 'Link copied.',
  commandCopied: 'Command copied. Paste it in a terminal to carry on there.',
  exported: 'Saved to {{path}}',
}
