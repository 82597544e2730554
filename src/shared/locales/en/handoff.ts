export const handoff = {
  title: 'Continue in another agent',
  message: 'First message',
  prompt: 'Continue: {{title}}',
  brief: 'Brief',
  explanation: '{{agent}} gets your message and this brief, in a new session. The {{original}} session stays as it is.',
  mode: 'Mode: {{mode}}',
  modeHint: 'Chosen to be no looser than the original’s. You can change it in the new session.',
  looser:
    '{{agent}} may do things unasked that this session would ask about, and Rejoin cannot put it in a stricter mode.',
  acceptLooser: 'Continue with {{agent}}’s own permissions',
  send: 'Continue in {{agent}}',
  notReady: '{{agent}} has closed the new session before it was used.',
  atLimit: '{{agent}} ran into a rate limit or its quota. Another agent can take over the work.',
  continuedIn: 'Continued in {{agent}}:',
  unreadable: 'The session “{{name}}” cannot be read, so nothing was sent. Remove it from the message, or try again.',
  showBrief: 'See what the agent is told of {{name}}',
  openSession: 'Open this {{agent}} session',
}
