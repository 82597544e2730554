export const expiry = {
  title: 'Sessions about to be deleted',
  mark: {
    due: '{{agent}} can delete this session at any time',
    hours: '{{agent}} deletes this session within a day',
    days_one: '{{agent}} deletes this session in {{count}} day',
    days_other: '{{agent}} deletes this session in {{count}} days',
  },
  due: '{{agent}} can delete “{{title}}” the next time it runs.',
  from: '{{agent}} deletes “{{title}}” after {{time}}.',
  others_one: '{{count}} other session goes within a week.',
  others_other: '{{count}} other sessions go within a week.',
  period_one: 'A session is kept for {{count}} day after its last use, and Rejoin has no copy.',
  period_other: 'A session is kept for {{count}} days after its last use, and Rejoin has no copy.',
  user: 'Keeping it longer sets {{setting}} in {{file}}, for every session.',
  project:
    '{{setting}} in {{file}} decides that for all projects, whenever it runs in that one. Raise or remove it there.',
  managed: 'Your organization sets that in {{file}}. An export keeps the conversation.',
  keep_one: 'Keep for {{count}} year',
  keep_other: 'Keep for {{count}} years',
  kept: '{{agent}} now keeps sessions for {{count}} days.',
  keepsAll: 'Rejoin knows of no setting that makes the agent “{{agent}}” delete sessions.',
  crashed: 'Rejoin stopped while looking for sessions that are about to be deleted.',
  file: {
    syntax: '{{path}} was not changed, since it has a mistake on line {{line}}.',
    busy: '{{path}} was not changed, since another program was changing it. Try again.',
    unchanged: '{{path}} could not be changed.',
  },
}
