export const dsh = {
  olderLog:
    'This session is in an older log format (v{{generation}}), which Rejoin does not show. Send a message to resume it: dsh then converts the log, and its history appears.',
  newerLog: 'A newer dsh wrote this session (log format v{{generation}}). Update Rejoin to read it.',
  sqlite:
    'dsh is set to keep its sessions in SQLite, which Rejoin does not read. The logs that it left are out of date, so their history is not shown. Read them in dsh’s own interface.',
  noHeader: 'The start of this session’s log is damaged, so dsh cannot resume it.',
  fork: 'This session is a fork. dsh resumes forks only in its own interface.',
  'model-missing':
    'This session last used {{model}} from {{provider}}, which dsh’s “acp” profile does not seem to have. If resuming fails, add it to cordis.patch.yml in dsh’s home folder.',
  tooOld: 'dsh {{version}} is too old: Rejoin needs {{oldest}} or later. Upgrade it with “{{upgrade}}”.',
  noVersion: '“dsh --version” gave no version. Check that dsh runs in a terminal, or give its command in Settings.',
  held: 'Another dsh has this session open. Close it there, then retry.',
  alreadyOpen: 'dsh has not finished closing this session. Retry in a moment.',
  notResumable:
    'dsh cannot resume this session here: it is a fork or a subagent’s, or it was deleted. Open it in dsh’s own interface, or start a new session.',
  otherFolder: 'dsh has this session under another folder. Run doctor and locate that folder, to move the session.',
  busy: 'dsh is still working on the previous message. Retry when it is done.',
  closed: 'dsh no longer has this session open. Reconnect to carry on.',
  providerGone:
    'This session uses the provider “{{name}}”, which dsh’s “acp” profile does not have. Add it to cordis.patch.yml in dsh’s home folder, then retry.',
  modelGone:
    'This session uses the model “{{name}}”, which its provider no longer lists. Add it to cordis.patch.yml in dsh’s home folder, then retry.',
  storeDamaged: 'dsh found a damaged or misplaced log in its store. Run doctor to see which, and how to mend it.',
  noKey: 'dsh has no API key. Add one in dsh’s own settings, or set DEEPSEEK_API_KEY in your shell and restart Rejoin.',
  imageGone: 'The image is no longer among dsh’s attachments.',
  damagedFrame: 'Skipped a damaged part of the log.',
  largeFrame: 'Skipped a part of the log that unpacks to more than {{megabytes}} MB.',
  attemptFailed: 'The request to the model failed',
  retrying: 'Trying again (retry {{retry}})',
  retryingOf: 'Trying again (retry {{retry}} of {{limit}})',
  planModeOn: 'Entered plan mode',
  planModeOff: 'Left plan mode',
  command: 'Command',
  imagesOffloaded_one: 'One earlier image is no longer sent to the model',
  imagesOffloaded_other: '{{count}} earlier images are no longer sent to the model',
  inherited: 'Everything above was copied from the parent session',
  folderChanged: 'Changed the working folder',
  promptBlocked: 'A hook or plugin blocked this prompt before the model saw it.',
  turnFailed: 'dsh could not finish the turn. Send a message to carry on.',
  stoppedByHook: 'A hook stopped the turn.',
  stoppedByParent: 'The parent session stopped the turn.',
  stoppedByClosing: 'dsh closed the session during the turn.',
  stoppedByPlugin: 'A plugin ended the turn.',
  check: {
    unfinished_one:
      'A repair was cut short, and one session is still outside the store. Repair {{from}} to {{to}} again.',
    unfinished_other:
      'A repair was cut short, and {{count}} sessions are still outside the store. Repair {{from}} to {{to}} again.',
    stray:
      'dsh cannot list any session while a log lies directly in a project’s folder. Move {{path}} out of the store.',
    noHeader:
      'The header of {{path}} is missing or damaged. Restore the file from a backup, or move its folder out of the store.',
    otherVersion:
      'dsh cannot list any session, because {{path}} has a header of format v{{version}}. Name the file for that format, or move it out of the store.',
    bothEncodings:
      'dsh cannot list any session, because {{path}} holds both a compressed and a plain log. Move one of them out of the store.',
    otherEncoding:
      'dsh cannot list any session, because the store mixes compressed and plain logs. Move the folder of {{path}} out of the store.',
    otherBucket:
      'dsh cannot list any session, because {{path}} is not where sessions of {{folder}} belong. Repair that folder to its present place, which may be the same.',
    misplaced: 'dsh cannot list any session, because {{path}} does not match its header. Move it to {{expected}}.',
    duplicate:
      'dsh cannot list any session, because {{id}} is in its store more than once. Keep one copy, and move the others out.',
    damaged_one: '{{path}} has a damaged frame or row, so dsh cannot resume it. Rejoin still shows the rest.',
    damaged_other:
      '{{path}} has {{count}} damaged frames or rows, so dsh cannot resume it. Rejoin still shows the rest.',
    oversized: 'Part of {{path}} is too large for Rejoin to read, and was not checked.',
    cutOff: '{{path}} ends in an unfinished write. If no dsh is writing it, dsh mends that at the next resume.',
    retired_one:
      'One message from “{{producer}}” has the retired source kind “plugin”, which dsh refuses. Update that plugin.',
    retired_other:
      '{{count}} messages from “{{producer}}” have the retired source kind “plugin”, which dsh refuses. Update that plugin.',
    retiredInOlder_one:
      'One message from “{{producer}}” in an older log has the retired source kind “plugin”. dsh converts it on resume, but refuses new ones.',
    retiredInOlder_other:
      '{{count}} messages from “{{producer}}” in older logs have the retired source kind “plugin”. dsh converts them on resume, but refuses new ones.',
    twoWorkspaces:
      'dsh’s own interface cannot start, because {{path}} lists {{id}} in two workspaces. Remove it from one.',
  },
  repair: {
    nested:
      'Sessions of {{folder}} would land inside the old folder again. Repair to a third folder first, and from there to the new one.',
    taken: 'Another log is already at {{path}}. Move that folder out of the store first.',
    held: 'The session {{id}} is open in dsh, so nothing was changed. Close it there, or disconnect it in Rejoin, then retry.',
    running: 'dsh is running and could undo the repair, so nothing was changed. Quit it, then retry.',
    raced:
      'Another program changed the store during the repair. Quit dsh, then repair again. The old logs are in {{backup}}.',
    diskFull: 'The disk is full. Nothing is lost: free some space, then repair again to finish.',
    denied:
      'Rejoin is not allowed to change dsh’s store. Nothing is lost: correct the permissions, then repair again to finish.',
    stopped: 'The repair stopped early. Nothing is lost: repair again to finish.',
  },
}
