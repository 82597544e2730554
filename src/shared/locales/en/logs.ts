export const logs = {
  unreadable: 'Could not read {{path}}. Check its permissions.',
  gone: '{{path}} was moved or deleted.',
  changed: 'The session’s log was rewritten while it was being read.',
  imageGone: 'The image is no longer in the session’s log.',
  tooLargeUnpacked: '{{path}} unpacks to more than {{megabytes}} MB. Unpack it with “zstd -d” to read it here.',
  middleLeftOut:
    'This log unpacks to more than {{megabytes}} MB, so its middle is left out here. Unpack it with “zstd -d” to read it all.',
  notUnpacked: 'Could not unpack {{path}}.',
  leftBranch: 'Other branch',
  otherBranch:
    'The conversation also went another way from here, after a rewind or in a second program. The agent does not see that branch, which opens below.',
  otherSession: 'Another session wrote into this log. Its turns, which open below, are no part of this conversation.',
  turnFailed: 'The turn failed: {{cause}}',
  rolledBack_one: 'One turn was undone here.',
  rolledBack_other: '{{count}} turns were undone here.',
  parentMissing: 'The earlier turns are in session {{id}}, whose log is missing or has changed.',
  skipped: {
    damaged: 'Skipped a damaged row of the log.',
    tooLong: 'Skipped a row of the log that is larger than {{megabytes}} MB.',
    unfinished: 'Skipped the last row of the log, which was only half written.',
    unknown: 'Skipped rows of a type that Rejoin does not know: {{type}}.',
  },
}
